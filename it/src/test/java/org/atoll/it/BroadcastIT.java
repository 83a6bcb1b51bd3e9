package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.harness.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code atoll broadcast}, and with it what every command that starts a job prints. */
class BroadcastIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    /** Anything else on standard error would be noise from the JVM or a library. */
    private static void assertQuiet(Run run) {
        assertThat(run.err().lines()).allMatch(line -> line.matches("(Job |Live page: |View |warning: -timeout).*"));
    }

    @Test
    void theJarAloneTakesTheCommandLineOfReefsExample() throws IOException {
        Path copy = Files.createDirectory(atoll.folder().resolve("with space")).resolve("copy.jar");
        atoll.launcher(Atoll.java(Path.of(System.getProperty("java.home")), Files.copy(Atoll.jar(), copy)));

        Run run = atoll.job("broadcast", "-dim", 300_000, "-receivers", 3, "-local", true, "-timeout", 2, "--json")
                .succeeds();

        JsonNode result = run.json();
        assertThat(result.get("rounds").asInt()).isEqualTo(10);
        assertThat(result.get("acknowledgements").asInt()).isEqualTo(30);
        assertThat(run.events(JobEvent.Iteration.class))
                .extracting(JobEvent.Iteration::iteration)
                .isEqualTo(LongStream.rangeClosed(1, 10).boxed().toList());
        assertThat(run.err()).contains(run.jobFolder().toString(), "-timeout has no effect");
        assertQuiet(run);
    }

    @Test
    void brokenClusterSettingsAreBadInput() throws IOException {
        Files.writeString(atoll.folder().resolve("yarn-site.xml"), "<configuration><property>");
        atoll.environment("HADOOP_CONF_DIR", atoll.folder().toString());

        Run run = atoll.job("broadcast", "--runtime", "yarn").exits(2);

        assertThat(run.err())
                .contains("Hadoop cannot use the settings in " + atoll.folder(), "yarn-site.xml")
                .doesNotContain("\tat ");
        assertThat(atoll.job("bgd", "--input", "hdfs://127.0.0.1:1/rows")
                        .exits(2)
                        .err())
                .contains("Hadoop cannot use the settings in " + atoll.folder());
    }

    @Test
    void runsQuietlyOnJava25() throws IOException {
        atoll.launcher(Atoll.java(Needs.jdk(25), Atoll.jar()));

        Run run = atoll.job("broadcast").succeeds();

        assertThat(run.out()).matches("10 rounds of 100000 doubles, 20 acknowledgements: .* ms per round, .*\n");
        assertQuiet(run);
    }
}
