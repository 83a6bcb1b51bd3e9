package org.atoll.examples.mlp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.KeyedRandom;
import org.atoll.operators.Sums;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Workers;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shards;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MlpTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final int ROWS = 2000;
    private static final int EPOCHS = 8;
    private static final int STEPS = 32 * EPOCHS;

    private static volatile boolean isSlow;
    private static volatile List<String> doomed = List.of();
    private static volatile CountDownLatch together = new CountDownLatch(0);

    @TempDir
    static Path input;

    /** What one undisturbed worker prints, and its loss in each step. */
    private static String calmLine;

    private static List<Double> calmLosses;

    /** The example, which a test can slow down so that it does not end before it has been disturbed. */
    static final class Slowed implements Task {
        private final Mlp mlp;

        @Inject
        Slowed(Elastic elastic, Group group, Shards shards, Reporter reporter) {
            Object slow = Proxy.newProxyInstance(
                    Reporter.class.getClassLoader(), new Class<?>[] {Reporter.class}, (proxy, method, arguments) -> {
                        Thread.sleep(isSlow ? 100 : 0);
                        return method.invoke(reporter, arguments);
                    });
            mlp = new Mlp(elastic, group, shards, (Reporter) slow, 2, 3, EPOCHS);
        }

        @Override
        public byte[] call(byte[] memento) throws Exception {
            return mlp.call(memento);
        }
    }

    /** The example, in which the doomed tasks fail together at the start of a step. */
    record Failing(Elastic elastic, Group group, Shards shards, Reporter reporter, JobInfo task) implements Task {
        @Inject
        Failing {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            Object failing = Proxy.newProxyInstance(
                    Elastic.class.getClassLoader(), new Class<?>[] {Elastic.class}, (proxy, method, arguments) -> {
                        if (arguments[0] instanceof Elastic.Step step) {
                            elastic.run(number -> failOrRun(step, number));
                            return null;
                        }
                        try {
                            return method.invoke(elastic, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
            return new Mlp((Elastic) failing, group, shards, reporter, 2, 3, EPOCHS).call(memento);
        }

        private boolean failOrRun(Elastic.Step step, long number) throws Exception {
            if (number == 50 && task.attempt() == 1 && doomed.contains(task.task())) {
                together.countDown();
                assertThat(together.await(LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
                throw new InjectedFailure("on purpose");
            }
            return step.run(number);
        }
    }

    /** The classes are three rings, which no line separates. They are sorted, so the batches must be shuffled. */
    @BeforeAll
    static void trainOnOneWorker() throws Exception {
        Random random = new Random(1);
        StringBuilder lines = new StringBuilder();
        for (int row = 0; row < ROWS; row++) {
            int ring = 3 * row / ROWS;
            double radius = ring + 0.5 * random.nextDouble();
            double angle = 2 * Math.PI * random.nextDouble();
            lines.append(ring + " 1:" + radius * Math.cos(angle) + " 2:" + radius * Math.sin(angle) + "\n");
        }
        Files.writeString(input.resolve("rings"), lines);
        try (TestJob job = TestJob.start(calm(1))) {
            calmLine = line(job);
            calmLosses = job.events(JobEvent.Iteration.class).stream()
                    .map(JobEvent.Iteration::objective)
                    .toList();
        }
    }

    @Test
    void itLearns() {
        assertThat(calmLosses).hasSize(STEPS);
        assertThat(calmLosses.get(0)).isCloseTo(Math.log(3), within(0.2));
        assertThat(calmLosses.get(STEPS - 2)).isLessThan(0.25);
        assertThat(Double.parseDouble(calmLine.split("[ ,]", 3)[1])).isBetween(0.98, 1.0);
    }

    @Test
    void theGradientIsTheSlopeOfTheLoss() {
        Perceptron model = new Perceptron(2, 3, new KeyedRandom(1, 2, 3));
        Example example = new Example(1, new double[] {0.7, -1.3, 1});
        ToDoubleFunction<Sums> loss = sums -> model.addGradient(example, 1, new KeyedRandom(4, 5, 6), sums);
        Sums gradient = new Sums(model.weights.length);
        double before = loss.applyAsDouble(gradient);
        for (int i = 0; i < model.weights.length; i++) {
            model.weights[i] += 1e-7;
            double after = loss.applyAsDouble(new Sums(model.weights.length));
            model.weights[i] -= 1e-7;
            assertThat(gradient.get(i)).isCloseTo((after - before) / 1e-7, within(1e-6));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 7})
    void moreWorkersGiveTheSameBits(int workers) throws Exception {
        try (TestJob job = TestJob.start(calm(workers))) {
            assertSameBits(job);
        }
    }

    @Test
    void aKillAndAScaleDownAndUpGiveTheSameBits() throws Exception {
        try (TestJob job = TestJob.start(slowed(3))) {
            awaitSteps(job, 3);
            job.fail("SlaveTask-0");
            job.awaitEvent(JobEvent.TaskRunning.class, task -> task.attempt() == 2, LIMIT);
            awaitSteps(job, 3);
            job.scale(1);
            awaitSteps(job, 1);
            job.scale(3);
            awaitSteps(job, 3);
            assertSameBits(job);
            assertThat(job.events(JobEvent.TaskFailed.class)).hasSize(1);
        }
    }

    /** Every worker has a copy of the state, so training begins a second time only if all three are lost. */
    @ParameterizedTest
    @CsvSource({"2, 1", "3, 2"})
    void theLossOfSeveralWorkersAtOnceGivesTheSameBits(int lost, int beginnings) throws Exception {
        doomed = IntStream.range(0, lost).mapToObj(JobInfo::slave).toList();
        together = new CountDownLatch(lost);
        try (TestJob job = TestJob.start(job(Failing.class, 3))) {
            assertSameBits(job);
            assertThat(job.events(JobEvent.TaskFailed.class))
                    .extracting(JobEvent.TaskFailed::task)
                    .containsExactlyInAnyOrderElementsOf(doomed);
            assertThat(job.events(JobEvent.Iteration.class))
                    .filteredOn(step -> step.iteration() == 1)
                    .hasSize(beginnings);
        }
    }

    @Test
    void aCheckpointResumesOnOtherWorkersToTheSameBits(@TempDir Path saved) throws Exception {
        try (TestJob job = TestJob.start(slowed(3).set(CheckpointDirectory.class, saved.toString()))) {
            awaitSteps(job, 3);
        }
        isSlow = false;
        Job resumed = job(Slowed.class, 7).set(CheckpointDirectory.class, saved.toString());
        try (TestJob job = TestJob.start(resumed)) {
            assertSameBits(job);
            assertThat(job.events(JobEvent.Iteration.class).get(0).iteration()).isBetween(2L, STEPS - 1L);
        }
    }

    /** Waits until the latest view has this many members, and they have made a few steps. */
    private static void awaitSteps(TestJob job, int members) throws Exception {
        job.awaitEvent(
                JobEvent.Iteration.class,
                step -> {
                    List<JobEvent> events = job.events(JobEvent.class);
                    int steps = 0;
                    for (int i = events.size() - 1; i >= 0; i--) {
                        if (events.get(i) instanceof JobEvent.ViewChanged view) {
                            return view.members().size() == members && steps >= 3;
                        }
                        steps += events.get(i) instanceof JobEvent.Iteration ? 1 : 0;
                    }
                    return false;
                },
                LIMIT);
    }

    private static void assertSameBits(TestJob job) throws Exception {
        assertThat(line(job)).isEqualTo(calmLine);
        assertThat(job.events(JobEvent.Iteration.class))
                .allSatisfy(step -> assertThat(step.objective()).isEqualTo(calmLosses.get((int) step.iteration() - 1)));
    }

    private static String line(TestJob job) throws Exception {
        isSlow = false;
        JobResult result = job.await(LIMIT);
        assertThat(result.exitStatus()).as(result.message()).isZero();
        return job.awaitEvent(JobEvent.Output.class, output -> !output.error(), LIMIT)
                .line();
    }

    private static Job calm(int workers) {
        return job(Mlp.class, workers).set("features", "2").set("classes", "3").set(Mlp.Epochs.class, EPOCHS);
    }

    private static Job slowed(int workers) {
        isSlow = true;
        return job(Slowed.class, workers);
    }

    private static Job job(Class<? extends Task> task, int workers) {
        return Job.of(task).input(input.toString()).set(Workers.class, workers);
    }
}
