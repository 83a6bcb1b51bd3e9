package org.atoll.it.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.atoll.it.harness.OtherHost;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;

/** The silences of a batch job, which only Slurm can tell apart. Each takes its time, so CI leaves this out. */
class LoginHostCheck extends OnLoginHost {
    @Test
    void aSuspendedJobIsSparedAndOneThatLostItsNodeStartsAgainInItsFolder() throws IOException {
        Run job = submit("model", 1, "--runtime=threads");
        Path folder = job.jobFolder();
        awaitIteration(job, 1);
        OtherHost.hideLock(folder);
        String id = queued("model", "%i");

        onLogin("scontrol", "suspend", id);
        job.awaitThat(
                "the suspension",
                () -> atoll.run("status", folder).succeeds().out().contains("is suspended"));
        assertThat(listedState(0)).isEqualTo("running");
        assertThat(atoll.run("clean", "--older-than", "0").succeeds().out()).contains("Removed 0");
        onLogin("scontrol", "resume", id);
        job.awaitThat(
                "a sign of life",
                () -> atoll.run("status", folder).succeeds().out().contains("runs on"));

        String node = queued("model", "%N");
        atoll.startProgram(cluster.resolve("lose"), node).succeeds();
        job.awaitThat("the silence", () -> listedState(0).equals("unknown"));
        onLogin("scontrol", "update", "NodeName=" + node, "State=DOWN", "Reason=lost");
        job.awaitThat("the job's end", () -> listedState(0).equals("failed"));

        onLogin("scontrol", "update", "JobId=" + id, "StartTime=now");
        job.awaitThat(
                "the second run",
                () -> listedState(1).equals("failed") && listedState(0).equals("running"));
        assertThat(atoll.run("clean", "--older-than", "0").succeeds().out()).contains("Removed 1 job");
        atoll.run("kill", folder).succeeds();
        assertThat(listedState(0)).isEqualTo("killed");
    }
}
