package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.tasks.JobInfo;
import org.atoll.trainer.training.SlowProblem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One long {@code bgd} job under random kills, stops and resizes. It is no part of {@code mvn verify}; docs/testing.md
 * has its command. SlaveTask-0 is never killed, so that one evaluator, like the driver, lives through everything.
 */
class RecoverySoak {
    private static final int FAULTS = Integer.getInteger("atoll.faults", 200);

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void soak() throws IOException, InterruptedException {
        Path input = SlowProblem.write(atoll.folder().resolve("rows"), 600, 60);
        Path model = atoll.folder().resolve("model");
        Object[] options = {
            "--checkpoint",
            atoll.folder().resolve("checkpoints"),
            "--workers",
            Soak.SETTLED_WORKERS,
            "--topology",
            "tree",
            "--fanout",
            2,
            "--max-attempts",
            10 * FAULTS,
            "--heartbeat-timeout",
            Soak.HEARTBEAT_TIMEOUT_SECONDS
        };
        Run run = atoll.startJob("bgd", SlowProblem.arguments(input, model, Integer.MAX_VALUE, options));
        Soak soak = new Soak(atoll, run);
        soak.disturb(FAULTS, () -> injectFault(soak));
        atoll.run("kill", run.jobFolder()).succeeds();
        run.exits(130).awaitNoProcess();

        List<Iteration> iterations = run.events(Iteration.class);
        int last =
                (int) iterations.stream().mapToLong(Iteration::iteration).max().orElseThrow() + 10;
        atoll.job("bgd", SlowProblem.arguments(input, model, last, options)).succeeds();
        Path expected = atoll.folder().resolve("expected");
        Run calm = atoll.startJob("bgd", SlowProblem.arguments(input, expected, last, "--workers", 1))
                .within(Duration.ofMinutes(30))
                .succeeds();
        System.out.println(soak + "\n" + last + " iterations");

        List<Iteration> truth = calm.events(Iteration.class);
        assertThat(iterations)
                .allMatch(event ->
                        event.objective() == truth.get((int) event.iteration()).objective());
        assertThat(model).hasSameBinaryContentAs(expected);
        soak.assertSteady();
    }

    private static String injectFault(Soak soak) throws IOException, InterruptedException {
        int dice = soak.random.nextInt(100);
        if (dice < 20) {
            return soak.resize();
        } else if (dice < 25) {
            soak.signal(soak.awaitMember(JobInfo.MASTER::equals), "KILL");
            return "kills of the master";
        } else if (dice < 45) {
            return soak.stopBriefly();
        }
        TaskRunning slave = soak.awaitMember(task -> !task.equals(JobInfo.MASTER) && !task.equals(Soak.VETERAN));
        if (dice < 50) {
            return soak.stopForLong(slave);
        } else if (dice < 75) {
            soak.killTimed(slave);
        } else {
            soak.signal(slave, "KILL");
        }
        return "kills of a slave";
    }
}
