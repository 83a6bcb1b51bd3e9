package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.TestJob;
import org.atoll.operators.Elastic;
import org.atoll.operators.Op;
import org.atoll.operators.Sums;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Short steps on a kept state that is large and slow to copy. */
class BatchesTest {
    private static final int STEPS = 60;
    private static final int LARGE = 1 << 17;
    private static final long NO_STEP = -1;

    private final AtomicInteger copies = new AtomicInteger();
    private final Queue<Long> actions = new ConcurrentLinkedQueue<>();

    @Test
    void onlyTheStepsOfALargeStateShareCopies() throws Exception {
        answer(run(job(1, LARGE, STEPS, NO_STEP)));
        assertThat(copies.getAndSet(0)).isLessThan(STEPS / 2);

        answer(run(job(1, 100, STEPS, NO_STEP)));
        assertThat(copies.get()).isGreaterThanOrEqualTo(STEPS);
    }

    @Test
    void aLossInABatchChangesNoBitAndRepeatsNoAction() throws Exception {
        try (TestJob job = TestJob.start(job(3, LARGE, STEPS, STEPS / 2))) {
            assertThat(answer(job.await(LIMIT))).isEqualTo(plainLoop(STEPS));
            assertThat(job.events(JobEvent.TaskFailed.class)).hasSize(1);
            assertThat(job.events(JobEvent.Warning.class)).isEmpty();
        }
        assertThat(actions)
                .containsExactlyElementsOf(LongStream.range(0, STEPS).boxed().toList());
    }

    /** As when the members agree by the clock that an action is due, in a step's first run or only in its second. */
    @ParameterizedTest
    @CsvSource({"100, true", "100, false", LARGE + ", true", LARGE + ", false"})
    void anActionThatOnlyOneRunOfAStepHasIsTakenForNoOther(int length, boolean isDueAtFirst) throws Exception {
        long byClock = -1;
        AtomicBoolean hasFailed = new AtomicBoolean();
        answer(run(ElasticProgram.job(3, task -> {
            task.elastic.keep(new double[length]);
            task.elastic.keep(out -> copySlowly(), in -> {});
            task.elastic.run(step -> {
                boolean fails = step == 5 && task.isFirstAttemptOf(JobInfo.slave(1));
                boolean isDue = step == 5 && hasFailed.get() != isDueAtFirst;
                if (isDue) {
                    report(task.elastic, byClock);
                }
                if (!(fails && isDue)) {
                    report(task.elastic, step);
                }
                if (fails) {
                    hasFailed.set(true);
                    throw new InjectedFailure("on purpose");
                }
                task.group.barrier();
                return step < 7;
            });
            return 0;
        })));
        assertThat(actions).containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, byClock, 5L, 6L, 7L);
    }

    @Test
    void aRunThatEndedInABatchResumesUnderAHigherLimit(@TempDir Path saved) throws Exception {
        for (int steps : List.of(STEPS / 2, STEPS / 2, STEPS)) {
            Job job = job(2, LARGE, steps, NO_STEP).set(CheckpointDirectory.class, saved.toString());
            assertThat(answer(run(job))).isEqualTo(plainLoop(steps));
        }
        assertThat(actions).containsOnlyOnce(0L);
    }

    /** The replay of many steps has nothing in common with their first run, since the workers' sums round otherwise. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 1000})
    void roundingThatGrowsOverABatchIsNoMistake(int copiesBeforeLoss) throws Exception {
        try (TestJob job = TestJob.start(chaotic(3, copiesBeforeLoss))) {
            answer(job.await(LIMIT));
            assertThat(job.events(JobEvent.TaskFailed.class)).hasSize(1);
            assertThat(job.events(JobEvent.Warning.class)).isEmpty();
        }
    }

    @Test
    void norDoesItKeepACheckpointFromResumingOnOtherWorkers(@TempDir Path saved) throws Exception {
        for (int workers : List.of(3, 2)) {
            answer(run(chaotic(workers, Integer.MAX_VALUE).set(CheckpointDirectory.class, saved.toString())));
        }
    }

    /** Has two runs. A worker is lost once its state has been copied so often, or else as the second run begins. */
    private Job chaotic(int workers, int copiesBeforeLoss) {
        return ElasticProgram.job(workers, task -> {
            double[] model = new double[LARGE];
            int[] ownCopies = {0};
            task.elastic.keep(model);
            task.elastic.keep(
                    out -> {
                        ownCopies[0]++;
                        copySlowly();
                    },
                    in -> {});
            for (int run = 0; run < 2; run++) {
                boolean isSecond = run == 1;
                task.elastic.run(step -> {
                    double[] sum = new double[1];
                    for (int term = task.group.rank(); term < 12; term += task.group.size()) {
                        sum[0] += Math.sin(1000 * model[0] + term * term);
                    }
                    task.group.allReduce(sum, Op.SUM);
                    model[0] = sum[0];
                    boolean isDue =
                            ownCopies[0] > copiesBeforeLoss || (isSecond && copiesBeforeLoss < Integer.MAX_VALUE);
                    if (isDue && task.isFirstAttemptOf(JobInfo.slave(1))) {
                        throw new InjectedFailure("on purpose");
                    }
                    return step + 1 < STEPS;
                });
            }
            return model[0];
        });
    }

    private Job job(int workers, int length, int steps, long failingStep) {
        return ElasticProgram.job(workers, task -> {
            double[] model = new double[length];
            task.elastic.keep(model);
            task.elastic.keep(out -> copySlowly(), in -> {});
            task.elastic.run(step -> {
                Sums term = new Sums(1);
                term.add(0, task.group.rank() == 0 ? StrictMath.cos(model[0] + step) : 0);
                task.group.allReduce(term);
                model[0] += term.get(0);
                task.elastic.once(() -> actions.add(step));
                if (step == failingStep && task.isFirstAttemptOf(JobInfo.slave(1))) {
                    throw new InjectedFailure("on purpose");
                }
                return step + 1 < steps;
            });
            return model[0];
        });
    }

    private void report(Elastic elastic, long value) throws Exception {
        elastic.once(() -> actions.add(value));
    }

    private void copySlowly() {
        copies.incrementAndGet();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }

    private static String plainLoop(int steps) {
        double value = 0;
        for (int step = 0; step < steps; step++) {
            value += StrictMath.cos(value + step);
        }
        return Double.toString(value);
    }
}
