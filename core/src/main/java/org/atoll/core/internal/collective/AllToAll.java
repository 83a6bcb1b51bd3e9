package org.atoll.core.internal.collective;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import org.atoll.operators.Slice;

/**
 * Pairs swap blocks, on any topology. In step k a member's partner is the rank that adds up with its own to k, so a
 * block goes out in the same step that replaces it, and the exchange can be made in place. Between hosts, a
 * member sends to its next partners without waiting to hear from the last.
 */
public final class AllToAll {
    private AllToAll() {}

    public static <A> Schedule<A> schedule(Participants group, Slice<A> outgoing, Slice<A> incoming) {
        int size = group.size();
        return schedule(group, rank -> outgoing.block(rank, size), rank -> incoming.block(rank, size));
    }

    /** Takes the blocks by rank. */
    static <A> Schedule<A> schedule(
            Participants group, IntFunction<Slice<A>> outgoing, IntFunction<Slice<A>> incoming) {
        return inPairs(group, (step, partner) -> {
            if (partner == group.rank) {
                ElementType.copy(outgoing.apply(partner), incoming.apply(partner));
            } else {
                step.send(partner, outgoing.apply(partner));
                step.receive(partner, incoming.apply(partner), null);
            }
        });
    }

    /**
     * Swaps arrays whose lengths only their senders know.
     *
     * @param room takes a sender's rank and a length, and returns the array for its bytes
     */
    public static Schedule<byte[]> ofAnyLength(
            Participants group, List<byte[]> outgoing, BiFunction<Integer, Integer, byte[]> room) {
        return inPairs(group, (step, partner) -> {
            byte[] out = outgoing.get(partner);
            if (partner == group.rank) {
                System.arraycopy(out, 0, room.apply(partner, out.length), 0, out.length);
            } else {
                step.send(partner, out, 0, out.length);
                step.receiveAnyLength(partner, length -> room.apply(partner, length));
            }
        });
    }

    private static <A> Schedule<A> inPairs(Participants group, ObjIntConsumer<ScheduleStep<A>> swap) {
        IntUnaryOperator partnerOfStage = stage -> Math.floorMod(stage - group.rank, group.size());
        return Schedule.of(1, group.size(), (step, round, stage) -> {
            group.connectAhead(step, stage, partnerOfStage);
            swap.accept(step, partnerOfStage.applyAsInt(stage));
            step.leaveOpen(group.spansHosts() ? Participants.PARTNERS_AT_ONCE - 1 : 0);
        });
    }
}
