package org.atoll.core.internal.collective;

import org.atoll.core.internal.topology.Topology;
import org.atoll.operators.Slice;

/**
 * Gives every member of a view every block: round a ring, by dissemination when small, or through the root of a tree.
 * A few members on several hosts send small blocks straight to each other.
 */
public final class AllGather {
    private AllGather() {}

    public static <A> Schedule<A> schedule(Participants group, Slice<A> mine, Slice<A> all) {
        Topology.Kind kind = group.topology.kind();
        if (kind == Topology.Kind.FLAT || kind == Topology.Kind.TREE) {
            Schedule<A> up = group.rank == 0 ? Gather.atRoot(group, mine, all) : Gather.elsewhere(mine, 0);
            return up.then(Broadcast.schedule(group, all, 0));
        }
        boolean small = kind == Topology.Kind.AUTO && AllReduce.isSmall(group, all);
        if (small && group.prefersDirect()) {
            return AllToAll.schedule(group, rank -> mine, rank -> all.block(rank, group.size()));
        }
        return Schedule.<A>of(step -> ElementType.copy(mine, all.block(group.rank, group.size())))
                .then(small ? disseminate(group, all) : ring(group, all));
    }

    /** In each of n - 1 steps a member passes on the block that it received last. */
    private static <A> Schedule<A> ring(Participants group, Slice<A> all) {
        return Schedule.of(1, group.size() - 1, (step, round, stage) -> {
            step.send(group.around(1), all.block(group.around(-stage), group.size()));
            step.receive(group.around(-1), all.block(group.around(-stage - 1), group.size()), null);
        });
    }

    /**
     * A member holds a run of blocks that starts with its own, and doubles it in each of ⌈log₂ n⌉ rounds. A run may
     * wrap past the last rank, so it travels as two messages, of which the second is often empty.
     */
    private static <A> Schedule<A> disseminate(Participants group, Slice<A> all) {
        int size = group.size();
        int rounds = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
        return Schedule.of(rounds, size > 1 ? 2 : 0, (step, round, lap) -> {
            if (round == 0 && lap == 0 && group.spansHosts()) {
                for (int later = 1; later < rounds; later++) {
                    step.connect(Math.floorMod(group.rank - (1 << later), size));
                }
            }
            int held = 1 << round;
            int blocks = Math.min(held, size - held);
            int source = (group.rank + held) % size;
            step.send(Math.floorMod(group.rank - held, size), run(all, group.rank - lap * size, blocks, size));
            step.receive(source, run(all, source - lap * size, blocks, size), null);
            step.leaveOpen(lap == 0 && group.spansHosts() ? 1 : 0);
        });
    }

    /** Returns those of the blocks from {@code first} on that lie between rank 0 and the last rank. */
    private static <A> Slice<A> run(Slice<A> all, int first, int blocks, int size) {
        int low = Math.max(first, 0);
        int high = Math.min(first + blocks, size) - 1;
        if (high < low) {
            return all.range(0, 0);
        }
        int start = all.block(low, size).offset();
        Slice<A> last = all.block(high, size);
        return all.range(start - all.offset(), last.offset() + last.length() - start);
    }
}
