package org.atoll.core.internal.collective;

import java.util.function.IntFunction;
import org.atoll.operators.Slice;

/**
 * Pairs swap blocks, on any topology. In step k a member's partner is the rank that adds up with its own to k, so a
 * block goes out in the same step that replaces it, and the exchange can be made in place.
 */
public final class AllToAll {
    private AllToAll() {}

    public static <A> Schedule<A> schedule(Participants group, Slice<A> outgoing, Slice<A> incoming) {
        int size = group.size();
        return schedule(group, rank -> outgoing.block(rank, size), rank -> incoming.block(rank, size));
    }

    /** Takes the blocks by rank, so each may lie in an array of its own. */
    public static <A> Schedule<A> schedule(
            Participants group, IntFunction<Slice<A>> outgoing, IntFunction<Slice<A>> incoming) {
        return Schedule.of(1, group.size(), (step, round, stage) -> {
            int partner = Math.floorMod(stage - group.rank, group.size());
            Slice<A> out = outgoing.apply(partner);
            Slice<A> in = incoming.apply(partner);
            if (partner == group.rank) {
                ElementType.copy(out, in);
            } else {
                step.send(partner, out);
                step.receive(partner, in, null);
            }
        });
    }
}
