package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Dimensions;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs with no {@code catch}, which must end with the bits of an undisturbed run. */
class ElasticRecoveryTest {
    private static final int STEPS = 12;
    private static final String FIRST = JobInfo.slave(0);

    @TempDir
    static Path folder;

    private static String input;
    private static String expected;

    private final AtomicInteger actions = new AtomicInteger();

    /** What a test does to the program at a named place. */
    private interface Disturbance {
        void at(String place, ElasticProgram task) throws Exception;
    }

    @BeforeAll
    static void runUndisturbed() throws Exception {
        input = ElasticProgram.input(folder);
        expected = answer(run(new ElasticRecoveryTest().job(1, (place, task) -> {})));
    }

    /** Two phases, with changes of the state between the calls, and a result from rank 0 alone. */
    private Job job(int workers, Disturbance disturbance) {
        return ElasticProgram.job(workers, task -> {
                    double[] model = new double[2];
                    task.elastic.keep(model);
                    task.elastic.run(step -> {
                        task.descend(model);
                        return step < 2;
                    });
                    double baseline = model[0];
                    model[0] /= 3;
                    disturbance.at("between", task);
                    task.elastic.run(step -> {
                        disturbance.at("before " + step, task);
                        task.descend(model);
                        model[0] += baseline / 1e9;
                        disturbance.at("after " + step, task);
                        return step < STEPS - 1;
                    });
                    model[0] *= 5;
                    task.elastic.once(() -> {
                        disturbance.at("once", task);
                        actions.incrementAndGet();
                        model[1] = -model[1];
                    });
                    disturbance.at("end", task);
                    return task.group.rank() == 0 ? Arrays.toString(model) + baseline : null;
                })
                .input(input);
    }

    private static Disturbance failing(String where, String... tasks) {
        return (place, task) -> {
            if (place.equals(where) && Stream.of(tasks).anyMatch(task::isFirstAttemptOf)) {
                throw new IllegalStateException("on purpose");
            }
        };
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 7})
    void anyNumberOfWorkers(int workers) throws Exception {
        assertThat(answer(run(job(workers, (place, task) -> {}))))
                .isEqualTo(expected)
                .contains(", -15.0]");
        assertThat(actions).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"between", "before 0", "before 5", "after 5", "after 11", "once", "end"})
    void theLossOfRankZero(String place) throws Exception {
        try (TestJob job = TestJob.start(job(3, failing(place, FIRST)))) {
            assertThat(answer(job.await(LIMIT))).isEqualTo(expected);
            assertThat(job.events(JobEvent.TaskFailed.class)).hasSize(1);
        }
        assertThat(actions).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void theLossOfAllButOneOrOfAll(int lost) throws Exception {
        String[] tasks = IntStream.range(0, lost).mapToObj(JobInfo::slave).toArray(String[]::new);
        assertThat(answer(run(job(3, failing("after 5", tasks))))).isEqualTo(expected);
    }

    @Test
    void theLossOfAMasterCostsOneStepAndItsCheck() throws Exception {
        AtomicInteger starts = new AtomicInteger();
        Disturbance failure = failing("before 5", JobInfo.MASTER);
        Job job = job(2, (place, task) -> {
            starts.addAndGet(place.startsWith("before") && task.job.task().equals(FIRST) ? 1 : 0);
            failure.at(place, task);
        });
        JobResult result = run(job.master(ElasticProgram.class));
        assertThat(answer(result)).isEqualTo(expected);
        assertThat(result.results().get(JobInfo.MASTER)).isNotNull();
        assertThat(starts.get()).isBetween(STEPS + 1, STEPS + 2);
    }

    @Test
    void resizesRepeatNoStepOfAProgramThatIsNotChecked() throws Exception {
        Queue<Long> steps = new ConcurrentLinkedQueue<>();
        Job program = ElasticProgram.job(2, task -> {
            double[] model = new double[2];
            boolean[] grown = new boolean[1];
            task.elastic.keep(model);
            task.elastic.keep(grown);
            task.elastic.declareNondeterministic();
            task.elastic.run(step -> {
                if (task.group.rank() == 0) {
                    steps.add(step);
                    task.reporter.iteration(step, task.group.size());
                }
                task.descend(model);
                grown[0] |= task.group.size() == 5;
                return !grown[0] || task.group.size() > 1;
            });
            return (long) model[1];
        });
        try (TestJob job = TestJob.start(program.input(input))) {
            job.awaitEvent(JobEvent.Iteration.class, event -> true, LIMIT);
            job.scale(5);
            job.awaitEvent(JobEvent.Iteration.class, event -> event.objective() == 5, LIMIT);
            job.scale(1);
            assertThat(answer(job.await(LIMIT))).isEqualTo("" + steps.size());
            assertThat(steps).doesNotHaveDuplicates();
        }
    }

    @Test
    void anActionInsideARepeatedStepIsNotRepeated() throws Exception {
        Job job = ElasticProgram.job(3, task -> {
            task.elastic.run(step -> {
                task.elastic.once(actions::incrementAndGet);
                failing("2", JobInfo.slave(1)).at("" + step, task);
                task.elastic.once(actions::incrementAndGet);
                return step < 4;
            });
            return "done";
        });
        assertThat(answer(run(job))).isEqualTo("done");
        assertThat(actions).hasValue(10);
    }

    @Test
    void everyKindOfStateGoesBackInPlace() throws Exception {
        Job job = ElasticProgram.job(2, task -> {
            float[] floats = {0};
            long[] longs = {0};
            int[] ints = {0};
            short[] shorts = {0};
            char[] chars = {'a'};
            byte[] bytes = {0};
            boolean[] flags = {false};
            StringBuilder text = new StringBuilder();
            task.elastic.keep(floats);
            task.elastic.keep(longs);
            task.elastic.keep(ints);
            task.elastic.keep(shorts);
            task.elastic.keep(chars);
            task.elastic.keep(bytes);
            task.elastic.keep(flags);
            task.elastic.keep(out -> out.writeUTF(text.toString()), in -> text.replace(0, text.length(), in.readUTF()));
            task.elastic.run(step -> {
                text.append(floats[0]++).append(longs[0]++).append(ints[0]++).append(shorts[0]++);
                text.append(chars[0]++).append(bytes[0]++).append(flags[0]).append(' ');
                flags[0] = !flags[0];
                failing("1", FIRST).at("" + step, task);
                return step < 2;
            });
            return text;
        });
        assertThat(answer(run(job))).isEqualTo("0.0000a0false 1.0111b1true 2.0222c2false ");
    }

    @Test
    void aNewJobResumesFromTheCheckpointOfItsOwnInputAndSettings(@TempDir Path own) throws Exception {
        String saved = own.resolve("saved").toString();
        assertThat(answer(run(job(2, (place, task) -> {}).set(CheckpointDirectory.class, saved))))
                .isEqualTo(expected);

        Set<String> places = ConcurrentHashMap.newKeySet();
        Disturbance noting = (place, task) -> places.add(place);
        assertThat(answer(run(job(3, noting).set(CheckpointDirectory.class, saved))))
                .isEqualTo(expected);
        assertThat(places)
                .containsExactlyInAnyOrder("between", "before 10", "after 10", "before 11", "after 11", "once", "end");

        JobResult otherSetting =
                run(job(2, noting).set(CheckpointDirectory.class, saved).set(Dimensions.class, 7));
        assertThat(otherSetting.exitStatus()).isEqualTo(2);
        assertThat(otherSetting.message()).contains("is from another job", "Dimensions was not set");

        Path other = Files.writeString(
                own.resolve("other"), Files.readString(Path.of(input)).replace('7', '8'));
        JobResult otherInput = run(ElasticProgram.job(2, task -> {
                    task.elastic.keep(new double[2]);
                    task.elastic.run(step -> false);
                    return null;
                })
                .set(CheckpointDirectory.class, saved)
                .input(other.toString()));
        assertThat(otherInput.exitStatus()).isEqualTo(2);
        assertThat(otherInput.message()).contains("is from another job: the input was");
    }
}
