package org.atoll.core.internal.collective;

import org.atoll.operators.Slice;

/** Passes each chunk down a tree as soon as it has come. A member receives the payload once. */
public final class Broadcast {
    private Broadcast() {}

    public static <A> Schedule<A> schedule(Participants group, Slice<A> values, int root) {
        Participants.Node node = group.tree(root, values);
        int chunk = group.treeStepBytes() / ElementType.of(values).bytes;
        return Schedule.of(
                Schedule.rounds(values.length(), chunk), 1 + node.children().length, (step, round, stage) -> {
                    int from = values.offset() + round * chunk;
                    int count = Math.min(chunk, values.length() - round * chunk);
                    if (round == 0 && stage == 0) {
                        for (int child : node.children()) {
                            step.connect(child);
                        }
                    }
                    if (stage > 0) {
                        step.send(node.children()[stage - 1], values.array(), from, count);
                    } else if (!node.isRoot()) {
                        step.receive(node.parent(), values.array(), from, count, null);
                    }
                });
    }
}
