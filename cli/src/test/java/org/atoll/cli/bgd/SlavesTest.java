package org.atoll.cli.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Expansion;
import org.atoll.trainer.passes.MomentsQuery;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.RowLoss;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The master's side of a round, against slaves whose one sum is the number of their shards. */
class SlavesTest {
    private static final int QUERIES = 3;
    private static final int SHARDS = 24;

    @TempDir
    Path folder;

    /** Returns the sum that each query got. */
    static final class Master implements Task {
        private final Slaves slaves;

        @Inject
        Master(Slaves slaves) {
            this.slaves = slaves;
        }

        @Override
        public byte[] call(byte[] memento) throws Exception {
            Query query = new MomentsQuery(
                    Expansion.of(new Columns(1, 1, 1, new short[1]), new RowLoss.Squared(1, 1), new double[2]), 1);
            byte[] sums = new byte[QUERIES];
            for (int i = 0; i < QUERIES; i++) {
                sums[i] = (byte) ((Aggregate.Sums) slaves.ask(query)).values()[0];
            }
            slaves.stop();
            return sums;
        }
    }

    /** Returns how often it was sent the columns. */
    static class Slave implements Task {
        private final ElasticGroup group;
        private final Shards shards;

        @Inject
        Slave(ElasticGroups groups, Shards shards) {
            group = groups.getCommunicationGroup(BgdGroups.Everyone.class);
            this.shards = shards;
        }

        void betweenTheReduces() {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            byte[] columnsReceived = {0};
            while (group.broadcastReceiver(BgdGroups.Requests.class).receive() instanceof RoundRequest.Ask ask) {
                if (ask.columns() != null) {
                    columnsReceived[0]++;
                } else if (columnsReceived[0] == 0) {
                    throw new BadInputException("A query came before the columns");
                }
                long[] held = shards.current().stream().mapToLong(Shard::number).toArray();
                group.reduceSender(BgdGroups.Answers.class)
                        .send(new Contribution(ask.round(), held, Contribution.NO_SUMS));
                betweenTheReduces();
                group.reduceSender(BgdGroups.Sums.class).send(new long[] {held.length});
            }
            return columnsReceived;
        }
    }

    /** The first slave fails once, after it has named its shards and before it has sent its sums. */
    static final class FailingSlave extends Slave {
        private final JobInfo job;

        @Inject
        FailingSlave(ElasticGroups groups, Shards shards, JobInfo job) {
            super(groups, shards);
            this.job = job;
        }

        @Override
        void betweenTheReduces() {
            if (job.attempt() == 1 && job.task().equals("SlaveTask-0")) {
                throw new InjectedFailure("between the reduces");
            }
        }
    }

    @Test
    void theColumnsAreSentOnce() throws Exception {
        Map<String, byte[]> results = run(Slave.class, 2);
        assertThat(results.get(JobInfo.MASTER)).containsExactly(SHARDS, SHARDS, SHARDS);
        assertThat(results.get("SlaveTask-1")).containsExactly(1);
    }

    /** With one worker, the sums can come only from its next attempt, which needs the columns again. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aRoundIsRepeatedIfASlaveIsInOnlyOneOfItsReduces(int workers) throws Exception {
        assertThat(run(FailingSlave.class, workers).get(JobInfo.MASTER)).containsExactly(SHARDS, SHARDS, SHARDS);
    }

    private Map<String, byte[]> run(Class<? extends Task> slave, int workers) throws Exception {
        Path input = Files.writeString(folder.resolve("rows"), "1 1:1\n".repeat(10_000));
        Job job = Job.of(slave).master(Master.class).groups(BgdGroups.class).input(input.toString());
        try (TestJob running = TestJob.start(job.set(Workers.class, workers))) {
            JobResult result = running.await(Duration.ofSeconds(60));
            assertThat(result.exitStatus()).as(result.message()).isZero();
            return result.results();
        }
    }
}
