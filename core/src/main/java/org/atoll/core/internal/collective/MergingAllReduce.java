package org.atoll.core.internal.collective;

import java.util.function.BinaryOperator;
import org.atoll.core.internal.topology.Topology;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in an allreduce of messages that differ in length, and that a function merges whole. It goes by
 * recursive doubling, by a {@link Butterfly} between hosts, or up and down the tree that the user has chosen.
 *
 * <p>The function must commute, and must change neither message. All members then get the same result, even if it does
 * not associate.
 */
public final class MergingAllReduce implements Schedule.Body<long[]> {
    private final Participants group;
    private final BinaryOperator<long[]> function;

    /** Null for recursive doubling. */
    private final Participants.@Nullable Node node;

    /** This member's own at first, and the result at last. */
    private long[] message;

    /** What the last step received, and whether that is the result. */
    private long @Nullable [] incoming;

    private boolean incomingIsResult;

    public MergingAllReduce(Participants group, long[] own, BinaryOperator<long[]> function) {
        this.group = group;
        this.function = function;
        message = own;
        node = group.topology.kind() == Topology.Kind.AUTO ? null : group.tree(group.first(), group.rank);
    }

    /** Returns the steps over links. Each takes in what the one before it received, so the last receives nothing. */
    public Schedule<long[]> schedule() {
        if (node == null && group.spansHosts()) {
            return Butterfly.schedule(group, new Messages());
        }
        return Schedule.of(1, 2 + (node == null ? swaps() : 2 * node.children().length), this);
    }

    /** Returns this member's own message before the call, and the result after it. */
    public long[] message() {
        return message;
    }

    /** Does the whole call at once, from every member's message by rank. It overwrites that list. */
    public void mergeAll(long[][] messages) {
        for (int gap = 1; gap < messages.length; gap *= 2) {
            for (int left = 0; left + gap < messages.length; left += 2 * gap) {
                messages[left] = function.apply(messages[left], messages[left + gap]);
            }
        }
        message = messages[0];
    }

    @Override
    public void post(ScheduleStep<long[]> step, int round, int stage) {
        if (incoming != null) {
            message = incomingIsResult ? incoming : function.apply(message, incoming);
            incoming = null;
        }
        if (node == null) {
            postDoubling(step, stage);
        } else {
            postInTree(step, node, stage);
        }
    }

    /** Members past the largest power of two work through a lower one. */
    private void postDoubling(ScheduleStep<long[]> step, int stage) {
        int self = group.index();
        int core = 1 << swaps();
        boolean hasExtra = self + core < group.size();
        if (self >= core) {
            if (stage == 0) {
                send(step, group.rankAt(self - core));
                receive(step, group.rankAt(self - core), true);
            }
        } else if (stage == 0 && hasExtra) {
            receive(step, group.rankAt(self + core), false);
        } else if (stage > 0 && stage <= swaps()) {
            int partner = group.rankAt(self ^ 1 << (stage - 1));
            send(step, partner);
            receive(step, partner, false);
        } else if (stage == swaps() + 1 && hasExtra) {
            send(step, group.rankAt(self + core));
        }
    }

    private void postInTree(ScheduleStep<long[]> step, Participants.Node place, int stage) {
        int[] children = place.children();
        if (stage < children.length) {
            receive(step, children[stage], false);
        } else if (stage == children.length && !place.isRoot()) {
            send(step, place.parent());
            receive(step, place.parent(), true);
        } else if (stage > children.length && stage <= 2 * children.length) {
            send(step, children[stage - children.length - 1]);
        }
    }

    private int swaps() {
        return Integer.numberOfTrailingZeros(Integer.highestOneBit(group.size()));
    }

    private void send(ScheduleStep<long[]> step, int rank) {
        step.send(rank, message, 0, message.length);
    }

    private void receive(ScheduleStep<long[]> step, int rank, boolean result) {
        incomingIsResult = result;
        step.receiveAnyLength(rank, length -> {
            long[] room = new long[length];
            incoming = room;
            return room;
        });
    }

    /** No merge changes a message, so a slot only refers to one. */
    private final class Messages implements Butterfly.Operands<long[]> {
        private final long[][] slots = new long[Butterfly.SLOTS][];

        @Override
        public void send(ScheduleStep<long[]> step, int rank) {
            MergingAllReduce.this.send(step, rank);
        }

        @Override
        public void receive(ScheduleStep<long[]> step, int rank, int slot) {
            step.receiveAnyLength(rank, length -> {
                slots[slot] = new long[length];
                return slots[slot];
            });
        }

        @Override
        public void store(ScheduleStep<long[]> step, int slot) {
            slots[slot] = message;
        }

        @Override
        public void combine(ScheduleStep<long[]> step, int target, int source) {
            slots[target] = function.apply(slots[target], slots[source]);
        }

        @Override
        public void load(ScheduleStep<long[]> step) {
            message = slots[0];
        }
    }
}
