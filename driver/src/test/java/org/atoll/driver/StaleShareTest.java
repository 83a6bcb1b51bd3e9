package org.atoll.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.io.network.group.api.driver.CommunicationGroupDriver;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.ViewChangedException;
import org.atoll.operators.codec.ElementWise;
import org.atoll.operators.codec.LongArrayCodec;
import org.atoll.parameters.Workers;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shards;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that count the input's rows while a job grows, and ask for their share in time or too late. */
class StaleShareTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final int ROWS = 16_000;

    @TempDir
    Path folder;

    private static long rows(Shards shards) throws Exception {
        Shards.Loader<Long> counter = shard -> {
            long[] rows = {0};
            shard.read((offset, line) -> rows[0]++);
            return rows[0];
        };
        return shards.load(Long.class, counter).values().stream()
                .mapToLong(rows -> rows)
                .sum();
    }

    /** Works until it has a third member. It agrees on its state as the manual's loop does. */
    record OnGroup(Group group, Shards shards, JobInfo job, Reporter reporter) implements Task {
        @Inject
        OnGroup {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            String asks = job.arguments().get(0);
            long mine = rows(shards);
            while (true) {
                try {
                    group.allReduce(new long[1], Op.MAX);
                    group.broadcast(new double[1], 0);
                    mine = asks.equals("in time") ? rows(shards) : mine;
                    long[] total = {mine};
                    if (!asks.equals("never")) {
                        group.allReduce(total, Op.SUM);
                        mine = rows(shards);
                    }
                    if (group.size() == 3) {
                        return Long.toString(total[0]).getBytes(UTF_8);
                    }
                    reporter.iteration(0, 0);
                    Thread.sleep(5);
                } catch (ViewChangedException e) {
                    group.rejoin();
                }
            }
        }
    }

    @NamedParameter
    static final class Everyone implements Name<String> {}

    @NamedParameter
    static final class Requests implements Name<String> {}

    @NamedParameter
    static final class Counts implements Name<String> {}

    record Groups() implements GroupDefinition {
        @Inject
        Groups {}

        @Override
        public void define(GroupCommDriver driver, int tasks) {
            CommunicationGroupDriver group = driver.newCommunicationGroup(Everyone.class, tasks);
            group.addBroadcast(Requests.class, new BroadcastOperatorSpec(JobInfo.MASTER, LongArrayCodec.class));
            group.addReduce(
                    Counts.class, new ReduceOperatorSpec(JobInfo.MASTER, LongArrayCodec.class, ElementWise.Sum.class));
            group.finalise();
        }
    }

    /** Returns the first count to which three slaves have contributed. */
    record Master(ElasticGroups groups, Reporter reporter) implements Task {
        @Inject
        Master {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            ElasticGroup group = groups.getCommunicationGroup(Everyone.class);
            long[] total;
            do {
                reporter.iteration(0, 0);
                Thread.sleep(5);
                group.updateTopology();
                group.<long[]>broadcastSender(Requests.class).send(new long[1]);
                total = group.<long[]>reduceReceiver(Counts.class).reduce();
            } while (group.contributors().size() < 3
                    || group.getTopologyChanges().exist());
            group.<long[]>broadcastSender(Requests.class).send(new long[0]);
            return Long.toString(total[0]).getBytes(UTF_8);
        }
    }

    record Slave(ElasticGroups groups, Shards shards, JobInfo job) implements Task {
        @Inject
        Slave {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            String asks = job.arguments().get(0);
            ElasticGroup group = groups.getCommunicationGroup(Everyone.class);
            long mine = rows(shards);
            while (group.<long[]>broadcastReceiver(Requests.class).receive().length > 0) {
                mine = asks.equals("in time") ? rows(shards) : mine;
                group.<long[]>reduceSender(Counts.class).send(new long[] {mine});
                mine = asks.equals("late") ? rows(shards) : mine;
            }
            return null;
        }
    }

    @ParameterizedTest
    @CsvSource({"in time, 3,", "late, 3, 'called allReduce(long[1], SUM) without'", "never, 1, returned without"})
    void aGroupCountsEachRowOnce(String asks, int copies, String complaint) throws Exception {
        JobResult result = grow(Job.of(OnGroup.class), asks, complaint);

        assertThat(result.results().values().stream()
                        .mapToLong(bytes -> Long.parseLong(new String(bytes, UTF_8)))
                        .sum())
                .isEqualTo((long) copies * ROWS);
    }

    @ParameterizedTest
    @CsvSource({"in time,", "late, sent a value to", "never, sent a value to"})
    void namedOperatorsCountEachRowOnce(String asks, String complaint) throws Exception {
        JobResult result = grow(Job.of(Slave.class).master(Master.class).groups(Groups.class), asks, complaint);

        assertThat(result.results().get(JobInfo.MASTER)).asString(UTF_8).isEqualTo(Integer.toString(ROWS));
    }

    /** Without a complaint, the job must carry on in place. */
    private JobResult grow(Job program, String asks, String complaint) throws Exception {
        Path file = Files.writeString(folder.resolve("data"), "1\n".repeat(ROWS));
        try (TestJob job = TestJob.start(
                program.set(Workers.class, 2).arguments(List.of(asks)).input(file.toString()))) {
            job.awaitEvent(JobEvent.Iteration.class, event -> true, LIMIT);
            job.scale(3);
            JobResult result = job.await(LIMIT);

            assertThat(result.exitStatus()).as(result.message()).isZero();
            List<JobEvent.TaskFailed> failures = job.events(JobEvent.TaskFailed.class);
            if (complaint == null) {
                assertThat(failures).isEmpty();
            } else {
                assertThat(failures).singleElement().asString().contains(complaint, "Shards.load()");
                assertThat(job.events(JobEvent.Warning.class))
                        .singleElement()
                        .asString()
                        .contains(complaint, "Every task starts again");
            }
            return result;
        }
    }
}
