package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.driver.JobEvent.ViewChanged;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.programs.SelfChecking;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One program with no recovery code, in processes of its own, through every kind of fault in turn. */
class ElasticIT {
    private static final String PADDING = "--set=" + SelfChecking.Padding.class.getName() + "=" + (1 << 20);

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void endsWithTheBitsOfAnUndisturbedRunOnAnyWorkers() throws Exception {
        SelfCheckingJobs jobs = new SelfCheckingJobs(atoll);
        GatedJdk jdk = GatedJdk.in(atoll.folder());
        Run run = jobs.start(PADDING, "--workers=2", "--max-attempts=5", "--java-home=" + jdk.home());
        awaitStepsOn(run, 2);

        // Planned changes repeat no step, and cost no attempt.
        atoll.run("scale", run.jobFolder(), 3).succeeds();
        awaitStepsOn(run, 3);
        long terminated = run.signalTask(JobInfo.slave(1), "TERM");
        run.awaitTask(JobInfo.slave(1), 2);
        awaitStepsOn(run, 3);
        assertThat(ProcessHandle.of(terminated).filter(Run::isRunning)).isEmpty();
        assertThat(run.events(Iteration.class)).extracting(Iteration::iteration).doesNotHaveDuplicates();
        assertThat(run.events(TaskFailed.class)).isEmpty();

        // Rank 0 dies, and then all but one. Their replacements are late.
        jdk.hold(JobInfo.slave(0));
        jdk.hold(JobInfo.slave(1));
        run.signalTask(JobInfo.slave(0), "KILL");
        awaitStepsOn(run, 2);
        run.signalTask(JobInfo.slave(1), "KILL");
        awaitStepsOn(run, 1);
        jdk.admit(JobInfo.slave(0));
        awaitStepsOn(run, 2);

        Path trap = Files.createFile(jobs.file(SelfChecking.DIE_IN_HAND_OVER));
        jdk.admit(JobInfo.slave(1));
        run.awaitThat(
                "a death in the hand-over", () -> run.events(TaskFailed.class).size() == 3);
        assertThat(trap).doesNotExist();
        awaitStepsOn(run, 3);
        assertThat(run.err()).doesNotContain("Resuming");

        run.signal(run.pid(), "KILL");
        run.awaitNoProcess();
        jobs.endSoonAfter(run);
        Path lastTrap = Files.createFile(jobs.file(SelfChecking.DIE_IN_ONCE));
        Run resumed = jobs.start(PADDING, "--workers=2").succeeds();
        assertThat(resumed.events(Iteration.class).get(0).iteration()).isPositive();
        assertThat(lastTrap).doesNotExist();
        assertThat(resumed.events(TaskFailed.class)).hasSize(1);
        assertThat(resumed.out())
                .contains(Files.readString(jobs.file(SelfChecking.RESULT)).strip());

        for (int workers : List.of(1, 3, 7)) {
            jobs.assertUndisturbedBits(workers, run, resumed);
        }
    }

    private static void awaitStepsOn(Run run, int workers) {
        long now = System.currentTimeMillis();
        run.awaitThat("steps on " + workers + " workers", () -> {
            List<ViewChanged> views = run.events(ViewChanged.class);
            if (views.isEmpty() || views.get(views.size() - 1).members().size() != workers) {
                return false;
            }
            long since = Math.max(now, views.get(views.size() - 1).time());
            return run.events(Iteration.class).stream()
                            .filter(step -> step.time() > since)
                            .count()
                    >= 3;
        });
    }
}
