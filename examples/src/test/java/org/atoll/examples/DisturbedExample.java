package org.atoll.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.operators.Group;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an example with partitions must come through with the same answer. It is disturbed as it reports iterations. */
public abstract class DisturbedExample {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private interface Disturbance {
        void at(long iteration, Group group, JobInfo task) throws Exception;
    }

    private static final Disturbance NONE = (iteration, group, task) -> {};
    private static volatile Disturbance disturbance = NONE;

    @TempDir
    protected Path folder;

    private volatile CompletableFuture<TestJob> running = new CompletableFuture<>();
    private List<String> warnings = List.of();
    private List<String> errors = List.of();

    /** Returns a job of at least 100 iterations, whose task has a {@link #watched} reporter. */
    protected abstract Job job() throws Exception;

    /** Returns a reporter that lets the test act at each iteration. */
    protected static Reporter watched(Reporter real, Group group, JobInfo task) {
        return (Reporter) Proxy.newProxyInstance(
                Reporter.class.getClassLoader(), new Class<?>[] {Reporter.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("iteration")) {
                        disturbance.at((Long) arguments[0], group, task);
                    }
                    return method.invoke(real, arguments);
                });
    }

    /** Returns the line that an undisturbed job prints on one worker. */
    protected final String calmAnswer() throws Exception {
        return answer(job(), 1, NONE);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 7})
    void onAnyWorkers(int workers) throws Exception {
        assertThat(answer(job(), workers, NONE)).isEqualTo(calmAnswer());
    }

    @Test
    void aKillIsHealedInPlace() throws Exception {
        String calm = calmAnswer();
        assertThat(answer(job(), 3, failing(0))).isEqualTo(calm);
        assertThat(warnings).noneMatch(warning -> warning.contains("starts again"));
    }

    @Test
    void theLossOfBothCopiesStartsTheJobAgain() throws Exception {
        String calm = calmAnswer();
        assertThat(answer(job(), 3, failing(0, 1))).isEqualTo(calm);
        assertThat(warnings).anyMatch(warning -> warning.contains("both copies of partition"));
    }

    @Test
    void aScaleFromThreeToOneAndBack() throws Exception {
        String calm = calmAnswer();
        AtomicInteger stage = new AtomicInteger();
        String scaled = answer(job(), 3, (iteration, group, task) -> {
            int size = stage.get() == 1 ? 1 : 3;
            if (group.rank() == 0 && iteration >= 20 && stage.get() < 3) {
                if (group.size() != size) {
                    Thread.sleep(100);
                } else if (stage.incrementAndGet() < 3) {
                    running.get(LIMIT.toSeconds(), TimeUnit.SECONDS).scale(size == 3 ? 1 : 3);
                }
            }
        });
        assertThat(scaled).isEqualTo(calm);
        assertThat(stage).hasValue(3);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aCheckpointResumesOnOtherWorkers() throws Exception {
        String calm = calmAnswer();
        Job saving =
                job().set(CheckpointDirectory.class, folder.resolve("saved").toString());
        JobResult first = run(saving, 3, (iteration, group, task) -> {
            if (iteration == 60) {
                throw new BadInputException("stopped on purpose");
            }
        });
        assertThat(first.exitStatus()).isEqualTo(2);

        assertThat(answer(saving, 2, NONE)).isEqualTo(calm);
        assertThat(errors).anyMatch(line -> line.startsWith("Resuming from the checkpoint"));
        assertThat(warnings).isEmpty();
    }

    /** Those slaves fail together, before the others can make new copies. */
    private static Disturbance failing(Integer... slaves) {
        CountDownLatch together = new CountDownLatch(slaves.length);
        return (iteration, group, task) -> {
            if (iteration == 50
                    && task.attempt() == 1
                    && Stream.of(slaves).map(JobInfo::slave).anyMatch(task.task()::equals)) {
                together.countDown();
                assertThat(together.await(LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
                throw new InjectedFailure("on purpose");
            }
        };
    }

    private String answer(Job job, int workers, Disturbance planned) throws Exception {
        JobResult result = run(job, workers, planned);
        assertThat(result.exitStatus()).as(result.message()).isZero();
        List<String> lines = printed(running.get(), false);
        assertThat(lines).hasSize(1);
        return lines.get(0);
    }

    private JobResult run(Job job, int workers, Disturbance planned) throws Exception {
        disturbance = planned;
        running = new CompletableFuture<>();
        try (TestJob started = TestJob.start(job.set(Workers.class, workers))) {
            running.complete(started);
            JobResult result = started.await(LIMIT);
            errors = printed(started, true);
            warnings = started.events(JobEvent.Warning.class).stream()
                    .map(JobEvent.Warning::message)
                    .toList();
            return result;
        }
    }

    private static List<String> printed(TestJob job, boolean onError) {
        return job.events(JobEvent.Output.class).stream()
                .filter(output -> output.error() == onError)
                .map(JobEvent.Output::line)
                .toList();
    }
}
