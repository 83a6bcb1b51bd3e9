package org.atoll.it.recovery.programs;

import java.util.Map;
import java.util.stream.LongStream;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;

/** Counts the steps in every element of 320 MB. The second slave's first process dies in the middle. */
public record LargeState(Elastic elastic, Group group, Reporter reporter, JobInfo job) implements Task {
    private static final int PARTS = 64;
    private static final int LENGTH = 625_000;
    private static final int STEPS = 12;

    @Inject
    public LargeState {}

    @Override
    public byte[] call(byte[] memento) throws Exception {
        long[] right = new long[1];
        elastic.keep(right);
        Partitions<long[]> parts = elastic.partitions(
                PARTS,
                number -> LongStream.range(0, LENGTH).map(i -> i * number).toArray());
        elastic.run(step -> {
            parts.exchange((number, part) -> Map.of((number + 1) % PARTS, new long[] {part[0]}))
                    .forEach((number, sent) -> add(parts.get(number), sent.get(sent.firstKey())[0] - step + 1));
            if (step == STEPS / 2 && job.task().equals(JobInfo.slave(1)) && job.attempt() == 1) {
                Runtime.getRuntime().halt(9);
            }
            return step + 1 < STEPS;
        });
        elastic.run(step -> {
            parts.mine()
                    .forEach((number, part) -> right[0] += LongStream.range(0, LENGTH)
                            .filter(i -> part[(int) i] == i * number + STEPS)
                            .count());
            group.allReduce(right, Op.SUM);
            return false;
        });
        elastic.once(() -> reporter.out(right[0] + " elements are right"));
        return new byte[0];
    }

    private static void add(long[] part, long amount) {
        for (int i = 0; i < part.length; i++) {
            part[i] += amount;
        }
    }
}
