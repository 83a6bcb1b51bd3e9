package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.job;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.inject.Inject;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.serialization.SerializableCodec;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.task.Task;
import org.atoll.driver.GroupDefinition;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.Workers;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Elastic} together with the rest of {@code Group}, and with a job's other settings. */
class ElasticFeaturesTest {
    private static final String LAST = JobInfo.slave(2);

    @NamedParameter
    static final class Everyone implements Name<String> {}

    @NamedParameter
    static final class Spread implements Name<String> {}

    static final class Groups implements GroupDefinition {
        @Inject
        Groups() {}

        @Override
        public void define(GroupCommDriver driver, int tasks) {
            driver.newCommunicationGroup(Everyone.class, tasks)
                    .addBroadcast(Spread.class, new BroadcastOperatorSpec(JobInfo.slave(0), SerializableCodec.class))
                    .finalise();
        }
    }

    private record Note(int rank) implements Serializable {}

    /** Adds 1 to a total in each of five steps, however many members there are. */
    private static ElasticProgram.Body counting(CountingStep body) {
        return task -> {
            long[] total = {0};
            task.elastic.keep(total);
            task.elastic.run(step -> {
                body.run(task, total, () -> {
                    if (step == 2 && task.isFirstAttemptOf(LAST)) {
                        throw new IllegalStateException("on purpose");
                    }
                });
                return step < 4;
            });
            return total[0];
        };
    }

    private interface CountingStep {
        void run(ElasticProgram task, long[] total, Runnable mayFail) throws Exception;
    }

    private static void assertCountsThroughOneLoss(Job job) throws Exception {
        try (TestJob started = TestJob.start(job)) {
            assertThat(answer(started.await(LIMIT))).isEqualTo("5");
            assertThat(started.events(JobEvent.TaskFailed.class)).hasSize(1);
            assertThat(started.events(JobEvent.Warning.class)).isEmpty();
        }
    }

    @Test
    void aLossWhileCallsOnTheKeptStateAreOpen() throws Exception {
        assertCountsThroughOneLoss(job(3, counting((task, total, mayFail) -> {
            total[0] = task.group.rank() == 0 ? total[0] + 1 : 0;
            task.group.async().allReduce(total, Op.SUM);
            mayFail.run();
            task.group.async().allReduce(new Sums(1));
        })));
    }

    @Test
    void aStepLastsUntilTheCallbacksOfItsFuturesHaveRun() throws Exception {
        assertCountsThroughOneLoss(job(3, counting((task, total, mayFail) -> {
            CountDownLatch begun = new CountDownLatch(1);
            task.group.async().barrier().thenRun(() -> {
                begun.countDown();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
                total[0]++;
            });
            assertThat(begun.await(LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
            task.group.barrier();
            mayFail.run();
            task.group.barrier();
        })));
    }

    @Test
    void subGroupsTaggedMessagesAndObjects() throws Exception {
        assertCountsThroughOneLoss(job(3, counting((task, total, mayFail) -> {
            Group group = task.group;
            Group half = group.split(group.rank() % 2, 0);
            int next = (group.rank() + 1) % group.size();
            var sent = group.async().send(Slice.of(new long[] {total[0] + 1}), next, 7);
            mayFail.run();
            group.receive(Slice.of(total), Group.ANY_MEMBER, 7);
            sent.get();
            assertThat(half.broadcastObject(new Note(group.rank()), 0)).isEqualTo(new Note(group.rank() % 2));
        })));
    }

    @Test
    void aNamedGroupThatNobodyCalls() throws Exception {
        assertCountsThroughOneLoss(job(3, counting((task, total, mayFail) -> {
                    total[0]++;
                    mayFail.run();
                }))
                .groups(Groups.class));
    }

    @Test
    void aNamedOperatorIsRefused() throws Exception {
        JobResult result = run(job(
                        1,
                        counting((task, total, mayFail) -> task.groups
                                .getCommunicationGroup(Everyone.class)
                                .<String>broadcastSender(Spread.class)
                                .send("text")))
                .groups(Groups.class));
        assertThat(result.exitStatus()).isEqualTo(1);
        assertThat(result.message()).contains("cannot use both Elastic and named operators");
    }

    @Test
    void workersThatComeAfterTheMinimum(@TempDir Path folder) throws Exception {
        Job job = job(4, task -> {
            double[] model = new double[2];
            task.elastic.keep(model);
            task.elastic.run(step -> {
                task.descend(model);
                return task.group.size() < 4;
            });
            return Arrays.toString(model);
        });
        answer(run(job.input(ElasticProgram.input(folder)).set(MinWorkers.class, 1)));
    }

    @Test
    void aResizeBeforeTheFirstCall() throws Exception {
        CountDownLatch injected = new CountDownLatch(3);
        CountDownLatch scaled = new CountDownLatch(1);
        try (TestJob job = TestJob.start(job(3, task -> {
            task.reporter.out("ready");
            injected.countDown();
            scaled.await();
            task.elastic.run(step -> task.group.size() > 1);
            return task.group.size();
        }))) {
            assertThat(injected.await(LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
            job.awaitEvent(JobEvent.Output.class, event -> true, LIMIT);
            job.scale(1);
            job.awaitEvent(JobEvent.Scaled.class, event -> true, LIMIT);
            scaled.countDown();
            assertThat(answer(job.await(LIMIT))).isEqualTo("1");
        }
    }

    /** Eight calls, of which the first leaves a value that the last needs. A replacement joins in the last. */
    private static Job manyCalls(int paddingBytes) {
        return job(3, task -> {
            long[] state = {0};
            task.elastic.keep(state);
            task.elastic.keep(new byte[paddingBytes]);
            long first = 0;
            for (int call = 0; call < 7; call++) {
                task.elastic.once(() -> state[0]++);
                first = call == 0 ? state[0] : first;
            }
            long[] largest = {first};
            task.elastic.run(step -> {
                if (step == 2 && task.isFirstAttemptOf(LAST)) {
                    throw new IllegalStateException("on purpose");
                }
                task.group.allReduce(largest, Op.MAX);
                return step < 2 || task.group.size() < 3;
            });
            return largest[0];
        });
    }

    @Test
    void aNewcomerSeesWhatEachOfManyCallsLeft() throws Exception {
        assertThat(answer(run(manyCalls(0)))).isEqualTo("1");
    }

    @Test
    void alsoBesideAnItemThatIsTooLargeToRemember() throws Exception {
        assertThat(answer(run(manyCalls(4 << 20)))).isEqualTo("1");
    }

    static final class Plain implements Task {
        private final Group group;
        private final Reporter reporter;

        @Inject
        Plain(Group group, Reporter reporter) {
            this.group = group;
            this.reporter = reporter;
        }

        @Override
        public byte[] call(byte[] memento) {
            group.barrier();
            reporter.iteration(0, group.size());
            while (group.size() == 2) {
                group.barrier();
            }
            return ("" + group.size()).getBytes(StandardCharsets.UTF_8);
        }
    }

    /** The job is not refused, because other classes of this package use {@code Elastic}. */
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aProgramWithoutElasticStartsAgainAtTheNewSize(int workers) throws Exception {
        try (TestJob job = TestJob.start(Job.of(Plain.class).set(Workers.class, 2))) {
            job.awaitEvent(JobEvent.Iteration.class, event -> true, LIMIT);
            job.scale(workers);
            JobResult result = job.await(LIMIT);
            assertThat(answer(result)).isEqualTo("" + workers);
            assertThat(result.results()).hasSize(workers);
            assertThat(job.events(JobEvent.Warning.class))
                    .singleElement()
                    .asString()
                    .contains("every task starts again, on " + workers + " workers");
        }
    }
}
