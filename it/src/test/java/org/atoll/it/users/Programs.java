package org.atoll.it.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import javax.inject.Inject;
import org.apache.hadoop.io.Text;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.ViewChangedException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/** Tasks as users write them. The jar does not hold them: they reach a job through {@code --jar}. */
public final class Programs {
    private Programs() {}

    /** Has no default. */
    @NamedParameter
    public static final class Label implements Name<String> {}

    /** Has a default. */
    @NamedParameter(default_value = "1")
    public static final class Factor implements Name<Integer> {}

    /** Sums the values of all shards' records. Rank 0 returns the sum, and the others null. */
    public static final class Total implements Task {
        private final Group group;
        private final Shards shards;
        private final String label;
        private final int factor;

        @Inject
        Total(Group group, Shards shards, @Parameter(Label.class) String label, @Parameter(Factor.class) int factor) {
            this.group = group;
            this.shards = shards;
            this.label = label;
            this.factor = factor;
        }

        @Override
        public byte[] call(byte[] memento) throws IOException, InterruptedException {
            double[] sum = new double[1];
            for (Shard shard : shards.current()) {
                shard.read((Text key, Text value) -> sum[0] += Double.parseDouble(value.toString()));
            }
            group.allReduce(sum, Op.SUM);
            String shipped = Files.readString(Path.of("reef/global/unit.txt"));
            return group.rank() == 0 ? (label + (long) sum[0] * factor + shipped).getBytes(UTF_8) : null;
        }
    }

    /** Counts steps until every rank has met the second attempt of some task. All return the same account. */
    public static final class Elastic implements Task {
        private final Group group;
        private final JobInfo job;
        private final Reporter reporter;

        @Inject
        Elastic(Group group, JobInfo job, Reporter reporter) {
            this.group = group;
            this.job = job;
            this.reporter = reporter;
        }

        @Override
        public byte[] call(byte[] memento) throws InterruptedException {
            double step = 0;
            while (true) {
                try {
                    double[] furthest = {step};
                    group.allReduce(furthest, Op.MAX);
                    for (step = furthest[0]; ; step++) {
                        double[] counts = {1, job.attempt() - 1};
                        group.allReduce(counts, Op.SUM);
                        if (counts[1] > 0) {
                            return ((int) counts[0] + " members at step " + (long) step).getBytes(UTF_8);
                        }
                        reporter.iteration((long) step, counts[0]);
                        Thread.sleep(20);
                    }
                } catch (ViewChangedException e) {
                    group.rejoin();
                }
            }
        }
    }

    /** Takes no care of failures, and never ends. */
    public static final class Careless implements Task {
        private final Group group;
        private final Reporter reporter;

        @Inject
        Careless(Group group, Reporter reporter) {
            this.group = group;
            this.reporter = reporter;
        }

        @Override
        public byte[] call(byte[] memento) throws InterruptedException {
            for (int step = 0; ; step++) {
                group.barrier();
                reporter.iteration(step, 0);
                Thread.sleep(20);
            }
        }
    }

    /** Each rank passes an array of another length. */
    public static final class Mismatched implements Task {
        private final Group group;

        @Inject
        Mismatched(Group group) {
            this.group = group;
        }

        @Override
        public byte[] call(byte[] memento) {
            group.allReduce(new double[37 + group.rank()], Op.SUM);
            return null;
        }
    }

    /** Rank 1 stays alive and never comes to the barrier. */
    public static final class Absent implements Task {
        private final Group group;

        @Inject
        Absent(Group group) {
            this.group = group;
        }

        @Override
        public byte[] call(byte[] memento) throws InterruptedException {
            if (group.rank() == 1) {
                new CountDownLatch(1).await();
            }
            group.barrier();
            return null;
        }
    }
}
