package org.atoll.core.internal.collective;

import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/**
 * Passes each chunk up a tree. A member combines its children's with its own in the children's order, whichever came
 * first, and sends the payload once. Only the root's values change.
 */
public final class Reduce {
    private Reduce() {}

    /** With {@code rootContributes} false, the root's values are only where the result goes. */
    public static <A> Schedule<A> schedule(
            Participants group, Slice<A> values, Op op, int root, boolean rootContributes) {
        Participants.Node node = group.tree(root, values);
        int children = node.children().length;
        boolean inner = !node.isRoot() && children > 0;
        int chunk = group.treeStepBytes() / ElementType.of(values).bytes;
        return Schedule.of(Schedule.rounds(values.length(), chunk), children + 1, (step, round, stage) -> {
            int own = values.offset() + round * chunk;
            int count = Math.min(chunk, values.length() - round * chunk);
            A partial = inner ? step.scratch(count) : values.array();
            int from = inner ? 0 : own;
            if (inner && stage == 0) {
                step.connect(node.parent());
                ElementType.of(values).copy(values.array(), own, partial, 0, count);
            }
            if (stage < children) {
                boolean first = stage == 0 && node.isRoot() && !rootContributes;
                step.receive(node.children()[stage], partial, from, count, first ? null : op);
            } else if (!node.isRoot()) {
                step.send(node.parent(), partial, from, count);
            }
        });
    }
}
