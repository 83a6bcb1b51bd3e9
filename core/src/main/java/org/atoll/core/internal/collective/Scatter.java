package org.atoll.core.internal.collective;

import org.atoll.operators.Slice;

/** The root sends each block straight to its owner, on any topology: a relay would not lighten the root's load. */
public final class Scatter {
    private Scatter() {}

    public static <A> Schedule<A> atRoot(Participants group, Slice<A> all, Slice<A> mine) {
        return Schedule.of(1, group.size(), (step, round, stage) -> {
            group.connectAhead(step, stage, later -> group.around(later + 1));
            int owner = group.around(stage + 1);
            if (owner == group.rank) {
                ElementType.copy(all.block(owner, group.size()), mine);
            } else {
                step.send(owner, all.block(owner, group.size()));
            }
        });
    }

    public static <A> Schedule<A> elsewhere(Slice<A> mine, int root) {
        return Schedule.of(step -> step.receive(root, mine, null));
    }
}
