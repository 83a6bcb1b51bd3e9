package org.atoll.it.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.results.programs.Programs;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code atoll run} gives back: its tasks' results, or the first cause of a failure. */
class ResultsIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    private Path jar;

    @BeforeEach
    void buildTheUsersJar() {
        jar = Jars.ofPackage(Programs.class, atoll.folder().resolve("app.jar"));
    }

    /** The job also has groups that only the user's jar can define, which costs no second job. */
    @Test
    void resultsLargerThanTheDriversHeapArriveByteForByte() throws IOException {
        Run run = atoll.job(
                        "run",
                        "--jar=" + jar,
                        "--task=" + Programs.Large.class.getName(),
                        "--groups=" + Programs.ByConfiguration.class.getName(),
                        "--workers=4",
                        "--jvm-option=-Xms80m",
                        "--jvm-option=-Xmx80m",
                        "--json")
                .succeeds();

        JsonNode printed = run.json().get("results");
        assertThat(printed).hasSize(4);
        for (int i = 0; i < 4; i++) {
            String task = JobInfo.slave(i);
            byte[] expected = Programs.Large.of(task);
            byte[] kept = Files.readAllBytes(run.jobFolder().resolve("task-results/" + task));
            assertThat(Arrays.mismatch(kept, expected)).isEqualTo(-1);
            assertThat(printed.get(task).asText().compareTo(new String(expected, UTF_8)))
                    .isZero();
        }
    }

    @Test
    void anExceptionIsNamedWithItsTaskAndItsSourceLine() {
        Run run = atoll.job("run", "--jar=" + jar, "--task=" + Programs.Throwing.class.getName());

        assertThat(run.exits(1).err())
                .containsPattern("atoll: SlaveTask-1 failed: java.lang.NullPointerException, at "
                        + ".*Throwing.call\\(Programs.java:\\d+\\)")
                .doesNotContain("rejoin", "SlaveTask-0 failed");
    }

    @Test
    void theStatusOfSystemExitIsNamed() {
        Run run = atoll.job("run", "--jar=" + jar, "--task=" + Programs.Exiting.class.getName());

        assertThat(run.exits(1).err()).contains("atoll: SlaveTask-1 failed: its process exited with status 3");
    }

    @Test
    void aRangeWithTooFewFreePortsIsRefused() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = taken.getLocalPort();
            // Eight ports would do, if one of them were not taken.
            for (String range : List.of(port + "-" + port, port - 7 + "-" + port)) {
                assertThat(atoll.job("broadcast", "--workers=1", "--port-range=" + range)
                                .exits(2)
                                .err())
                        .contains("needs 8 ports", "--port-range " + range);
            }
        }
    }
}
