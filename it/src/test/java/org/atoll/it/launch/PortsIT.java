package org.atoll.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.launch.programs.Rounds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two jobs run at once, and every port that the processes of one listen on is tried by peers that do not belong. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads each process's ports from /proc")
class PortsIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void peersWithoutTheSecretAreDroppedAndJobsDoNotCross() throws IOException {
        Path jar = Jars.ofPackage(Rounds.class, atoll.folder().resolve("programs.jar"));
        Path stop = atoll.folder().resolve("stop");
        Run job = atoll.startJob("run", PortProbe.arguments(jar, stop, 3));
        Run other = atoll.startJob("run", PortProbe.arguments(jar, stop, 50));
        job.awaitEvent(Iteration.class, event -> event.iteration() > 0);
        other.awaitEvent(Iteration.class, event -> event.iteration() > 0);
        PortProbe.tryEveryPort(job, other);

        Files.createFile(stop);
        assertThat(job.succeeds().json().path("results"))
                .extracting(sum -> sum.asText())
                .containsExactly("6", "6");
        assertThat(other.succeeds().json().path("results"))
                .extracting(sum -> sum.asText())
                .containsExactly("100", "100");
        assertThat(job.events(TaskFailed.class)).isEmpty();
    }
}
