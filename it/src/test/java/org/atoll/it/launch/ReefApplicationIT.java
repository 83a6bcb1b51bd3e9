package org.atoll.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** REEF's own example, driver and all. Its slaves fail at random, as they start and in a tenth of their rounds. */
class ReefApplicationIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    /** {@code -Datoll.runs=20} repeats it. */
    @Test
    @Timeout(3600)
    void runsUnchanged() throws IOException {
        for (int count = 0; count < Integer.getInteger("atoll.runs", 1); count++) {
            Path root = atoll.folder().resolve("reef " + count);
            Run run = ReefApplication.start(atoll, root, 3).succeeds();
            assertThat(run.out()).as(run::toString).contains("The job is COMPLETED");
            assertThat(logs(root)).containsPattern("Received CompletedTask: .*MasterTask");
            assertThat(files(root)).noneMatch(file -> file.endsWith("secret"));
        }
    }

    @Test
    void theClientHearsOfAKilledDriver() {
        Run run = ReefApplication.start(atoll, atoll.folder().resolve("reef"), 3);
        ProcessHandle driver = run.awaitValue(
                "a driver with an evaluator",
                () -> ProcessHandle.of(run.pid()).stream()
                        .flatMap(ProcessHandle::children)
                        .filter(child -> child.children()
                                .anyMatch(evaluator ->
                                        evaluator.info().command().orElse("").endsWith("java")))
                        .findFirst());
        run.signal(driver.pid(), "KILL");
        run.within(Duration.ofSeconds(20)).awaitNoProcess();
        assertThat(run.out()).contains("The job is FAILED", "The job's driver died: it was ended by signal 9");
    }

    private static String logs(Path root) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path file : files(root)) {
            if (file.toString().endsWith(".stderr")) {
                text.append(Files.readString(file));
            }
        }
        return text.toString();
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.toList();
        }
    }
}
