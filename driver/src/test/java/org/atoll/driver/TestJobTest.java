package org.atoll.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.ViewChangedException;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.junit.jupiter.api.Test;

class TestJobTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    /** Adds up the attempts' numbers until they come to four. */
    static final class Counting implements Task {
        private final Group group;
        private final JobInfo job;
        private final Reporter reporter;

        @Inject
        Counting(Group group, JobInfo job, Reporter reporter) {
            this.group = group;
            this.job = job;
            this.reporter = reporter;
        }

        @Override
        public byte[] call(byte[] memento) throws InterruptedException {
            for (int round = 0; ; round++) {
                try {
                    int[] sum = {job.attempt()};
                    group.allReduce(sum, Op.SUM);
                    if (sum[0] == 4) {
                        return (job.attempt() + " of " + group.size()).getBytes(UTF_8);
                    }
                    reporter.iteration(round, sum[0]);
                    Thread.sleep(5);
                } catch (ViewChangedException e) {
                    group.rejoin();
                }
            }
        }
    }

    /** Rank 0 never comes to the barrier. */
    static final class Stuck implements Task {
        private final Group group;

        @Inject
        Stuck(Group group) {
            this.group = group;
        }

        @Override
        public byte[] call(byte[] memento) throws InterruptedException {
            if (group.rank() == 0) {
                new CountDownLatch(1).await();
            }
            group.barrier();
            return null;
        }
    }

    @Test
    void aFailedTaskComesBackAsItsSecondAttempt() throws Exception {
        try (TestJob job = TestJob.start(Job.of(Counting.class).set(Workers.class, 3))) {
            job.awaitEvent(JobEvent.Iteration.class, event -> event.objective() == 3, LIMIT);
            job.fail("SlaveTask-1");
            JobResult result = job.await(LIMIT);

            assertThat(result.exitStatus()).as(result.message()).isZero();
            assertThat(result.results().values())
                    .map(bytes -> new String(bytes, UTF_8))
                    .containsExactly("1 of 3", "2 of 3", "1 of 3");
            assertThat(job.events(JobEvent.TaskFailed.class))
                    .singleElement()
                    .matches(failed -> failed.reason().contains("the test failed it"));
            assertThatThrownBy(() -> job.fail("SlaveTask-1")).hasMessageContaining("is not running");
            assertThatThrownBy(() -> job.awaitEvent(JobEvent.Scaled.class, event -> true, LIMIT))
                    .hasMessageContaining("ended first");
        }
    }

    @Test
    void aJobGrows() throws Exception {
        try (TestJob job = TestJob.start(Job.of(Counting.class))) {
            job.awaitEvent(JobEvent.Iteration.class, event -> event.objective() == 2, LIMIT);
            job.scale(4);

            assertThat(job.await(LIMIT).results()).hasSize(4);
        }
    }

    @Test
    void aJobThatHangsTimesOutAndClosingEndsItsThreads() throws Exception {
        try (TestJob job = TestJob.start(Job.of(Stuck.class))) {
            job.awaitEvent(JobEvent.ViewChanged.class, view -> true, LIMIT);

            assertThatThrownBy(() -> job.await(Duration.ofMillis(50)))
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContaining("SlaveTask-1 is RUNNING");
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("atoll-task-on-"));
    }

    @Test
    void aWrongJobIsRefusedByName() {
        assertThatThrownBy(() -> TestJob.start(Job.of("demo.Nobody")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("demo.Nobody");
    }
}
