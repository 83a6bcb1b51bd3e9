package org.atoll.it.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.OtherHost;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;

class LoginHostIT extends OnLoginHost {
    @Test
    void aBatchJobIsShownScaledAndKilledAndOneThatDiedIsCleanedAway() throws IOException {
        Run doomed = submit("doomed", 1, "--runtime=threads");
        awaitIteration(doomed, 1);
        Run job = submit("model", 3, "--runtime=slurm", "--memory=512");
        Path folder = job.jobFolder();
        on(
                queued("doomed", "%N"),
                "kill",
                "-s",
                "KILL",
                doomed.events(JobEvent.DriverRunning.class).get(0).pid());
        awaitIteration(job, 1);
        OtherHost.hideLock(folder);

        JsonNode status = atoll.run("status", folder, "--json").succeeds().json();
        assertThat(status.get("state").asText()).isEqualTo("running");
        assertThat(status.get("findings").toString()).doesNotContain("does not answer");
        assertThat(listedState(0)).isEqualTo("running");
        assertThat(atoll.run("logs", folder, "driver").succeeds().out()).contains("driver");
        atoll.run("scale", folder, 2).succeeds();
        job.awaitTask("SlaveTask-1", 1);

        assertThat(doomed.events(JobEvent.JobFinished.class)).isEmpty();
        job.awaitThat("the other job's end", () -> listedState(1).equals("failed"));
        assertThat(atoll.run("clean", "--older-than", "0").succeeds().out()).contains("Removed 1 job");
        assertThat(doomed.jobFolder()).doesNotExist();
        assertThat(folder.resolve("work")).exists();
        assertThat(job.events(JobEvent.TaskFailed.class)).isEmpty();

        assertThat(atoll.run("kill", folder).succeeds().out()).contains("has ended");
        assertThat(job.events(JobEvent.JobFinished.class))
                .extracting(JobEvent.JobFinished::state)
                .containsExactly(JobEvent.State.KILLED);
        job.awaitThat("an empty queue", () -> onLogin("squeue", "--noheader").isEmpty());
    }
}
