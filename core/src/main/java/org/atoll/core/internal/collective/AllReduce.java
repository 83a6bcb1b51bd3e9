package org.atoll.core.internal.collective;

import java.util.List;
import org.atoll.core.internal.topology.Topology;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/**
 * Ways to give every member the same bits. The ring and the tree compute each element on one member and copy it.
 * Recursive doubling computes it everywhere, so it serves only the built-in operations, which commute exactly.
 */
public final class AllReduce {
    public static final List<Op> BUILT_IN = List.of(Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX);

    /** Up to here a message's cost is mostly its latency, and the fewest steps win. */
    private static final int SMALL_BYTES = 32 << 10;

    /** Up to here a third message costs less than a second hop between hosts. */
    private static final int BUTTERFLY_BYTES = 4 << 10;

    /** A ring whose blocks are shorter than this spends its time on its many steps. */
    private static final int MIN_RING_BLOCK_BYTES = 2 << 10;

    private AllReduce() {}

    public static <A> Schedule<A> schedule(Participants group, Slice<A> values, Op op) {
        Topology.Kind kind = group.topology.kind();
        boolean auto = kind == Topology.Kind.AUTO;
        if (kind == Topology.Kind.RING || (auto && !isSmall(group, values))) {
            return group.isHierarchical() ? byHost(group, values, op) : ring(group, values, op, group.roundsInFlight());
        } else if (auto && BUILT_IN.contains(op)) {
            return group.spansHosts() && ElementType.bytes(values) <= BUTTERFLY_BYTES
                    ? Butterfly.schedule(group, new ScratchOperands<>(values, op, ElementType.of(values)))
                    : recursiveDoubling(group, values, op);
        }
        int root = group.first();
        return Reduce.schedule(group, values, op, root, true).then(Broadcast.schedule(group, values, root));
    }

    public static boolean isSmall(Participants group, Slice<?> values) {
        return ElementType.bytes(values) <= Math.max(SMALL_BYTES, (long) group.size() * MIN_RING_BLOCK_BYTES);
    }

    /**
     * One member of each host gathers its terms, runs the ring with the other hosts, and hands out the result. That
     * goes a round of the ring at a time, and the result is handed out a round late. So while one is on the links, the
     * other members copy the last and combine the next.
     */
    private static <A> Schedule<A> byHost(Participants group, Slice<A> values, Op op) {
        Participants local = group.local();
        Participants leaders = group.leaders();
        int leader = local.first();
        // Several segments at once would leave the links idle for longer, while the host works on the first and last.
        int batch = leaders.size();
        Schedule<A> up = Reduce.schedule(local, values, op, leader, true).batched(batch);
        Schedule<A> down = Broadcast.schedule(local, values, leader).batched(batch);
        Schedule<A> within = up.interleaved(down, 1);
        return group.rank == leader ? within.interleaved(ring(leaders, values, op, 1), 0) : within;
    }

    /**
     * A member sends 2(n - 1)/n times the payload. Each round takes a segment of a chunk for each member. Each block of
     * a segment travels the ring twice, gathering terms and then handing out the result, while it is still in cache.
     */
    private static <A> Schedule<A> ring(Participants group, Slice<A> values, Op op, int inFlight) {
        int size = group.size();
        long segment = (long) size * (group.chunkBytes / ElementType.of(values).bytes);
        int rounds = Schedule.rounds(values.length(), segment);
        if (rounds == 1 && group.prefersDirect()) {
            return direct(group, values, op);
        }
        Schedule<A> segments = Schedule.of(rounds, 2 * (size - 1), (step, round, stage) -> {
            int from = values.offset() + (int) (round * segment);
            long length = Math.min(segment, values.length() - round * segment);
            int out = group.position(-stage);
            int in = group.position(-stage - 1);
            int outStart = (int) (length * out / size);
            int inStart = (int) (length * in / size);
            int outCount = (int) (length * (out + 1) / size) - outStart;
            int inCount = (int) (length * (in + 1) / size) - inStart;
            step.send(group.around(1), values.array(), from + outStart, outCount);
            step.receive(group.around(-1), values.array(), from + inStart, inCount, stage < size - 1 ? op : null);
        });
        return segments.overlapped(inFlight);
    }

    /**
     * Gives the bits of the ring's one segment, with its bytes, in two hops. Each block goes straight to the member at
     * which the ring would finish it. That member combines the terms in the ring's order, and sends the result to all.
     */
    private static <A> Schedule<A> direct(Participants group, Slice<A> values, Op op) {
        int others = group.size() - 1;
        Slice<A> own = blockFinishedAt(group, values, 0);
        int length = own.length();
        return Schedule.of(1, 2 * others, (step, round, stage) -> {
            A terms = step.scratch(others * length);
            if (stage == 0) {
                for (int places = 1; places <= others; places++) {
                    step.connect(group.around(places));
                }
            } else if (stage == others) {
                ElementType<A> type = ElementType.of(values);
                for (int term = others - 1; term > 0; term--) {
                    type.combine(terms, term * length, terms, (term - 1) * length, length, op);
                }
                type.combine(terms, 0, own.array(), own.offset(), length, op);
            }
            int places = 1 + stage % others;
            if (stage < others) {
                step.send(group.around(places), blockFinishedAt(group, values, places));
                step.receive(group.around(-places), terms, stage * length, length, null);
            } else {
                step.send(group.around(places), own);
                step.receive(group.around(-places), blockFinishedAt(group, values, -places), null);
            }
            step.leaveOpen(places < others ? others : 0);
        });
    }

    /** Returns the block to which the member so many places round the ring adds the last term. */
    private static <A> Slice<A> blockFinishedAt(Participants group, Slice<A> values, int places) {
        long block = group.position(places + 1);
        int start = (int) (values.length() * block / group.size());
        return values.range(start, (int) (values.length() * (block + 1) / group.size()) - start);
    }

    /** A member sends the payload log₂ n times. Members past the largest power of two work through a lower one. */
    private static <A> Schedule<A> recursiveDoubling(Participants group, Slice<A> values, Op op) {
        int self = group.index();
        int core = Integer.highestOneBit(group.size());
        if (self >= core) {
            return Schedule.of(1, 2, (step, round, stage) -> {
                if (stage == 0) {
                    step.send(group.rankAt(self - core), values);
                } else {
                    step.receive(group.rankAt(self - core), values, null);
                }
            });
        }
        int swaps = Integer.numberOfTrailingZeros(core);
        boolean hasExtra = self + core < group.size();
        return Schedule.of(1, swaps + 2, (step, round, stage) -> {
            if (stage == 0 && group.spansHosts()) {
                for (int bit = 1; bit < core; bit *= 2) {
                    step.connect(group.rankAt(self ^ bit));
                }
            }
            if (stage > swaps) {
                ElementType.of(values).canonicalise(values.array(), values.offset(), values.length());
                if (hasExtra) {
                    step.send(group.rankAt(self + core), values);
                }
            } else if (stage > 0) {
                int partner = group.rankAt(self ^ 1 << (stage - 1));
                step.send(partner, values);
                step.receive(partner, values, op);
            } else if (hasExtra) {
                step.receive(group.rankAt(self + core), values, op);
            }
        });
    }

    /** The present value is the call's own, and the slots lie side by side in scratch memory. */
    private record ScratchOperands<A>(Slice<A> values, Op op, ElementType<A> type) implements Butterfly.Operands<A> {
        @Override
        public void send(ScheduleStep<A> step, int rank) {
            step.send(rank, values);
        }

        @Override
        public void receive(ScheduleStep<A> step, int rank, int slot) {
            step.receive(rank, slots(step), slot * values.length(), values.length(), null);
        }

        @Override
        public void store(ScheduleStep<A> step, int slot) {
            type.copy(values.array(), values.offset(), slots(step), slot * values.length(), values.length());
        }

        @Override
        public void combine(ScheduleStep<A> step, int target, int source) {
            int length = values.length();
            type.combine(slots(step), source * length, slots(step), target * length, length, op);
        }

        @Override
        public void load(ScheduleStep<A> step) {
            type.copy(slots(step), 0, values.array(), values.offset(), values.length());
            type.canonicalise(values.array(), values.offset(), values.length());
        }

        private A slots(ScheduleStep<A> step) {
            return step.scratch(Butterfly.SLOTS * values.length());
        }
    }
}
