package org.atoll.core.internal.collective;

import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/** Prefix reductions, on any topology. The ring would not do for them, since it follows the hosts and not the ranks. */
public final class Scan {
    private Scan() {}

    public static <A> Schedule<A> schedule(Participants group, Slice<A> values, Op op) {
        return group.isLong(values) ? chain(group, values, op) : doubling(group, values, op);
    }

    /** After stage k, a member holds the combination of the 2^(k + 1) ranks that end with its own. */
    private static <A> Schedule<A> doubling(Participants group, Slice<A> values, Op op) {
        int index = group.index();
        int stages = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(group.size() - 1));
        return Schedule.of(1, stages, (step, round, stage) -> {
            int distance = 1 << stage;
            if (index + distance < group.size()) {
                step.send(group.rankAt(index + distance), values);
            }
            if (index >= distance) {
                step.receive(group.rankAt(index - distance), values, op);
            }
        });
    }

    /** Passes each chunk along the ranks, so a member sends the payload only once. */
    private static <A> Schedule<A> chain(Participants group, Slice<A> values, Op op) {
        int index = group.index();
        int chunk = group.treeStepBytes() / ElementType.of(values).bytes;
        return Schedule.of(Schedule.rounds(values.length(), chunk), 2, (step, round, stage) -> {
            int from = values.offset() + round * chunk;
            int count = Math.min(chunk, values.length() - round * chunk);
            if (stage == 0 && index > 0) {
                step.receive(group.rankAt(index - 1), values.array(), from, count, op);
            } else if (stage == 1 && index < group.size() - 1) {
                step.send(group.rankAt(index + 1), values.array(), from, count);
            }
        });
    }
}
