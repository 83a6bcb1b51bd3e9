package org.atoll.it.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A job with its own versions of Atoll's libraries. The program checks its classes itself, and so does YARN's test. */
class LibrariesIT {
    private static OwnLibraries program;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        program = new OwnLibraries(folder);
    }

    @Test
    void logbackReadsTheUsersConfiguration() {
        assertThat(logsOf(program.arguments(OwnLibraries.LOGBACK)))
                .contains(OwnLibraries.LOGBACK_LINE)
                .doesNotContain("SLF4J");
    }

    @Test
    void anOldSlf4jWorksAndSoDoesASecondCopyOfAtoll() {
        assertThat(logsOf(program.arguments(List.of("slf4j-api", "slf4j-simple"), "--jar", Atoll.jar())))
                .contains("INFO demo.Libraries - 100 rows")
                .doesNotContain("SLF4J");
    }

    private String logsOf(Object[] arguments) {
        Run job = atoll.startJob("run", arguments).succeeds();
        assertThat(job.out()).contains("done");
        return atoll.run("logs", job.jobFolder()).succeeds().out();
    }
}
