package org.atoll.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import org.apache.reef.io.network.group.api.driver.CommunicationGroupDriver;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.network.group.impl.config.GatherOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.task.Task;
import org.atoll.operators.codec.ElementWise;
import org.atoll.operators.codec.LongArrayCodec;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Workers;
import org.atoll.tasks.Checkpoints;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Masters that add up the input's rows in each of some rounds, while a slave fails in the second. */
class PartialResultTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final int ROWS = 16_000;

    @TempDir
    Path folder;

    enum Style {
        NEVER_LOOKS,
        GATHERS,
        ONLY_UPDATES,
        SAVES,
        REPEATS_WHILE_CHANGED,
        COUNTS_SHARDS,
        ONLY_LOGS_SHARD_COUNT,
        NEVER_UPDATES,
        ASKS_FOR_CONTRIBUTORS
    }

    @NamedParameter
    static final class Everyone implements Name<String> {}

    @NamedParameter
    static final class Requests implements Name<String> {}

    @NamedParameter
    static final class Sums implements Name<String> {}

    @NamedParameter
    static final class Parts implements Name<String> {}

    record Groups() implements GroupDefinition {
        @Inject
        Groups {}

        @Override
        public void define(GroupCommDriver driver, int tasks) {
            CommunicationGroupDriver group = driver.newCommunicationGroup(Everyone.class, tasks);
            group.addBroadcast(Requests.class, new BroadcastOperatorSpec(JobInfo.MASTER, LongArrayCodec.class));
            group.addReduce(
                    Sums.class, new ReduceOperatorSpec(JobInfo.MASTER, LongArrayCodec.class, ElementWise.Sum.class));
            group.addGather(Parts.class, new GatherOperatorSpec(JobInfo.MASTER, LongArrayCodec.class));
            group.finalise();
        }
    }

    record Master(ElasticGroups groups, JobInfo job, Checkpoints checkpoints) implements Task {
        @Inject
        Master {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            Style style = Style.valueOf(job.arguments().get(0));
            int rounds = Integer.parseInt(job.arguments().get(1));
            long[] saved = checkpoints
                    .restore(Map.of(), in -> new long[] {in.readLong(), in.readLong()})
                    .orElse(new long[2]);
            long rows = saved[1];
            for (long round = saved[0] + 1; round <= rounds; round++) {
                rows += count(style, round);
                byte[] state =
                        ByteBuffer.allocate(16).putLong(round).putLong(rows).array();
                checkpoints.save(Map.of(), out -> out.write(state));
            }
            group().<long[]>broadcastSender(Requests.class).send(new long[0]);
            return Long.toString(rows).getBytes(UTF_8);
        }

        private long count(Style style, long round) throws Exception {
            for (int tries = 0; ; tries++) {
                // A master that judges results itself need not repeat a round with the same request.
                long[] request = {round, style == Style.ASKS_FOR_CONTRIBUTORS ? tries : 0};
                group().<long[]>broadcastSender(Requests.class).send(request);
                if (style == Style.GATHERS) {
                    return group().<long[]>gatherReceiver(Parts.class).receive().stream()
                            .mapToLong(part -> part[0])
                            .sum();
                }
                long[] sum = group().<long[]>reduceReceiver(Sums.class).reduce();
                boolean repeats = switch (style) {
                    case REPEATS_WHILE_CHANGED -> group().getTopologyChanges().exist();
                    case COUNTS_SHARDS, NEVER_UPDATES -> sum[1] != job.shardCount();
                    case ONLY_LOGS_SHARD_COUNT -> job.shardCount() < 0;
                    case ASKS_FOR_CONTRIBUTORS -> group().contributors().size() < 3;
                    default -> false;
                };
                if ((repeats && style != Style.NEVER_UPDATES)
                        || (style == Style.ONLY_UPDATES
                                && group().getTopologyChanges().exist())) {
                    group().updateTopology();
                }
                if (!repeats) {
                    return sum[0];
                }
            }
        }

        private ElasticGroup group() {
            return groups.getCommunicationGroup(Everyone.class);
        }
    }

    record Slave(ElasticGroups groups, Shards shards, JobInfo job) implements Task {
        @Inject
        Slave {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            ElasticGroup group = groups.getCommunicationGroup(Everyone.class);
            while (true) {
                long[] request = group.<long[]>broadcastReceiver(Requests.class).receive();
                if (request.length == 0) {
                    return null;
                } else if (request[0] == 2 && job.task().equals(JobInfo.slave(1)) && job.attempt() == 1) {
                    throw new InjectedFailure("in the second round");
                }
                long[] answer = new long[2];
                for (Shard shard : shards.current()) {
                    shard.read((offset, line) -> answer[0]++);
                    answer[1]++;
                }
                if (Style.valueOf(job.arguments().get(0)) == Style.GATHERS) {
                    group.<long[]>gatherSender(Parts.class).send(answer);
                } else {
                    group.<long[]>reduceSender(Sums.class).send(answer);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "NEVER_LOOKS, 2, but it returned",
        "NEVER_LOOKS, 4, but it went on to another round",
        "GATHERS, 2, but it returned",
        "ONLY_UPDATES, 4, but it went on to another round",
        "SAVES, 4, but it began to save a checkpoint",
        "ONLY_LOGS_SHARD_COUNT, 2, but it returned",
        "ONLY_LOGS_SHARD_COUNT, 4, but it went on to another round",
        "NEVER_UPDATES, 4, in 100 repeats of one round",
        "REPEATS_WHILE_CHANGED, 4,",
        "COUNTS_SHARDS, 4,",
        "ASKS_FOR_CONTRIBUTORS, 4,"
    })
    void eachRoundCountsEveryRow(Style style, int rounds, String deed) throws Exception {
        Job program = program(style, rounds)
                .input(Files.writeString(folder.resolve("data"), "1\n".repeat(ROWS))
                        .toString());
        if (style == Style.SAVES) {
            program = program.set(
                    CheckpointDirectory.class, folder.resolve("saved").toString());
        }
        try (TestJob job = TestJob.start(program)) {
            JobResult result = job.await(LIMIT);

            assertThat(result.exitStatus()).as(result.message()).isZero();
            assertThat(result.results().get(JobInfo.MASTER)).asString(UTF_8).isEqualTo(Integer.toString(rounds * ROWS));
            List<JobEvent.Warning> warnings = job.events(JobEvent.Warning.class);
            if (deed == null) {
                assertThat(warnings).isEmpty();
            } else {
                assertThat(warnings)
                        .singleElement()
                        .asString()
                        .contains("lacked the shards of SlaveTask-1", deed, "Every task starts again");
            }
        }
    }

    @Test
    void aJobWithoutInputGoesOnWithoutTheSlave() throws Exception {
        try (TestJob job = TestJob.start(program(Style.NEVER_LOOKS, 4))) {
            assertThat(job.await(LIMIT).exitStatus()).isZero();
            assertThat(job.events(JobEvent.TaskFailed.class))
                    .extracting(JobEvent.TaskFailed::task)
                    .containsExactly(JobInfo.slave(1));
        }
    }

    private static Job program(Style style, int rounds) {
        return Job.of(Slave.class)
                .master(Master.class)
                .groups(Groups.class)
                .set(Workers.class, 3)
                .arguments(List.of(style.name(), Integer.toString(rounds)));
    }
}
