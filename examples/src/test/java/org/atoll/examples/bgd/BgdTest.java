package org.atoll.examples.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.parameters.Dimensions;
import org.atoll.parameters.TopologyUpdateInterval;
import org.atoll.parameters.Workers;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BgdTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final int ITERATIONS = 4000;

    private static volatile boolean isSlow;

    @TempDir
    Path input;

    /** The example's master. While it is slow, its iterations take longer than the test waits for anything. */
    static final class SlowedMaster implements Task {
        private final MasterTask master;

        @Inject
        SlowedMaster(
                ElasticGroups groups,
                Reporter reporter,
                JobInfo job,
                @Parameter(Dimensions.class) int dimensions,
                @Parameter(TopologyUpdateInterval.class) int updateInterval,
                @Parameter(MasterTask.LearningRate.class) double rate) {
            Object slow = Proxy.newProxyInstance(
                    Reporter.class.getClassLoader(), new Class<?>[] {Reporter.class}, (proxy, method, arguments) -> {
                        if (isSlow) {
                            Thread.sleep(2 * LIMIT.toMillis() / ITERATIONS);
                        }
                        return method.invoke(reporter, arguments);
                    });
            master = new MasterTask(groups, (Reporter) slow, job, dimensions, updateInterval, ITERATIONS, rate);
        }

        @Override
        public byte[] call(byte[] memento) throws Exception {
            return master.call(memento);
        }
    }

    @Test
    void everyIterationCountsEachRowOnceThroughAFailureAndAResize() throws Exception {
        // Each file has one kind of row, so the loss shows a shard that is missing or counted twice.
        Files.writeString(input.resolve("a"), "1 1 0\n".repeat(3000));
        Files.writeString(input.resolve("b"), "-1 1 0\n".repeat(1000));
        Files.writeString(input.resolve("c"), "1 0 1\n".repeat(1000));
        Files.writeString(input.resolve("d"), "-1 0 1\n".repeat(4000));
        double[] calm;
        try (TestJob job = TestJob.start(job(1))) {
            calm = losses(job);
        }

        isSlow = true;
        try (TestJob job = TestJob.start(job(3).master(SlowedMaster.class))) {
            job.awaitEvent(JobEvent.Iteration.class, event -> event.iteration() >= 3, LIMIT);
            job.fail("SlaveTask-1");
            job.awaitEvent(JobEvent.ViewChanged.class, view -> view.view() >= 3, LIMIT);
            job.scale(2);
            isSlow = false;

            assertThat(losses(job)).hasSize(ITERATIONS).containsExactly(calm, within(1e-10));
            String model = job.events(JobEvent.Output.class).get(0).line();
            assertThat(Stream.of(model.replaceAll("[\\[\\]]", "").split(", "))
                            .mapToDouble(Double::parseDouble)
                            .toArray())
                    .containsExactly(new double[] {Math.log(3), Math.log(0.25)}, within(1e-9));
        }
    }

    @ParameterizedTest
    @CsvSource({"1 1, a label and 2 values", "0 1 0, 1 or -1", "1 NaN 0, not a number"})
    void aBadRowIsRefused(String row, String message) throws Exception {
        Files.writeString(input.resolve("rows"), row + "\n");
        try (TestJob job = TestJob.start(job(1))) {
            JobResult result = job.await(LIMIT);
            assertThat(result.exitStatus()).isEqualTo(2);
            assertThat(result.message()).contains(message);
        }
    }

    @Test
    void aMasterAndSlavesThatAreSwappedAreToldSo() throws Exception {
        Job swapped = Job.of(MasterTask.class).master(SlaveTask.class).groups(BgdGroup.class);
        try (TestJob job = TestJob.start(swapped)) {
            JobResult result = job.await(LIMIT);
            assertThat(result.exitStatus()).isEqualTo(1);
            assertThat(result.message())
                    .contains("wrong end of broadcast Models", "--master and --task are not swapped")
                    .containsPattern("SlaveTask-\\d asked .* the master's end|MasterTask asked .* the slaves' end");
        }
    }

    private Job job(int workers) {
        return Job.of(SlaveTask.class)
                .master(MasterTask.class)
                .groups(BgdGroup.class)
                .input(input.toString())
                .set(Workers.class, workers)
                .set(Dimensions.class, 2)
                .set(TopologyUpdateInterval.class, 7)
                .set(MasterTask.Iterations.class, ITERATIONS)
                .set(MasterTask.LearningRate.class, 0.1);
    }

    private static double[] losses(TestJob job) throws Exception {
        JobResult result = job.await(LIMIT);
        assertThat(result.exitStatus()).as(result.message()).isZero();
        return job.events(JobEvent.Iteration.class).stream()
                .mapToDouble(JobEvent.Iteration::objective)
                .toArray();
    }
}
