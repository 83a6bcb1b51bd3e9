package org.atoll.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.ComputedShards;
import org.atoll.parameters.Workers;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComputedShardsTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    /** The sum of a digit for each of five shards, over three steps. */
    private static final String TOTAL = "33333";

    private static final Queue<Integer> COMPUTED = new ConcurrentLinkedQueue<>();

    /** Each shard is a power of ten, so the total shows how often each was counted. */
    record Adding(Elastic elastic, Group group, Shards shards, Reporter reporter, JobInfo job) implements Task {
        @Inject
        Adding {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            long[] total = {0};
            elastic.keep(total);
            elastic.run(step -> {
                if (!job.arguments().isEmpty()) {
                    shards.current().get(0).read((offset, line) -> {});
                }
                long[] sum = {0};
                shards.load(Long.class, "digits", Adding::compute).values().forEach(value -> sum[0] += value);
                group.allReduce(sum, Op.SUM);
                total[0] += sum[0];
                return step < 2;
            });
            elastic.once(() -> reporter.out(Long.toString(total[0])));
            return null;
        }

        private static Long compute(Shard shard) {
            COMPUTED.add(shard.number());
            return Math.round(Math.pow(10, shard.number()));
        }
    }

    @Test
    void eachShardIsComputedOnceEvenWithMoreWorkersThanShards() throws Exception {
        COMPUTED.clear();
        assertThat(output(job(7, 5))).containsExactly(TOTAL);
        assertThat(COMPUTED).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
    }

    @Test
    void theShardsMoveWithLossesAndNewcomers() throws Exception {
        JobResult result = TestJob.verify(job(3, 5), LIMIT);
        assertThat(result.exitStatus()).as(result.message()).isZero();
    }

    @Test
    void aCheckpointResumesOnOtherWorkersButNotWithOtherShards(@TempDir Path saved) throws Exception {
        assertThat(output(job(2, 5).set(CheckpointDirectory.class, saved.toString())))
                .containsExactly(TOTAL);
        assertThat(output(job(3, 5).set(CheckpointDirectory.class, saved.toString())))
                .contains(TOTAL)
                .anyMatch(line -> line.startsWith("Resuming from the checkpoint"));
        assertRefused(job(2, 6).set(CheckpointDirectory.class, saved.toString()), "5 computed shards");
    }

    @Test
    void aComputedShardCannotBeRead() throws Exception {
        assertRefused(job(1, 5).arguments(List.of("read")), "a computed shard has no records");
    }

    @Test
    void anInputBesideThemOrAnImpossibleNumberIsRefused(@TempDir Path input) {
        assertThatThrownBy(() -> TestJob.start(job(1, 5).input(input.toString())))
                .hasMessageContaining("either computed or cut from its input");
        for (int shards : new int[] {-1, 0, Integer.MAX_VALUE}) {
            assertThatThrownBy(() -> TestJob.start(job(1, shards))).hasMessageContaining("must be from 1 to 10000");
        }
    }

    private static Job job(int workers, int shards) {
        return Job.of(Adding.class).set(Workers.class, workers).set(ComputedShards.class, shards);
    }

    private static List<String> output(Job described) throws Exception {
        try (TestJob job = TestJob.start(described)) {
            JobResult result = job.await(LIMIT);
            assertThat(result.exitStatus()).as(result.message()).isZero();
            return job.events(JobEvent.Output.class).stream()
                    .map(JobEvent.Output::line)
                    .toList();
        }
    }

    private static void assertRefused(Job described, String message) throws Exception {
        try (TestJob job = TestJob.start(described)) {
            JobResult result = job.await(LIMIT);
            assertThat(result.exitStatus()).as(result.message()).isEqualTo(2);
            assertThat(result.message()).contains(message);
        }
    }
}
