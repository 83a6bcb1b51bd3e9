package org.atoll.core.internal.shared;

import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Operation;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** One member's part in a collective through a {@link SharedArea}. */
public abstract sealed class SharedCall<A> implements Operation, Order.Operands
        permits ShortCall, LongCall, MergingCall {
    /** In place of a root, gives every member the result. */
    public static final int ALL = -1;

    final SharedArea area;
    final Slots slots;
    final Envelope envelope;
    final Slice<A> values;
    final ElementType<A> type;
    final int root;

    /** Null for a broadcast. */
    final @Nullable Op op;

    boolean done;

    SharedCall(SharedArea area, Envelope envelope, Slice<A> values, @Nullable Op op, int root) {
        this.area = area;
        this.envelope = envelope;
        this.values = values;
        this.op = op;
        this.root = root;
        slots = area.slots;
        type = ElementType.of(values);
    }

    /** Returns whether it is a single step, which is over sooner than a lock could be taken. */
    public abstract boolean isShort();

    /** Does what can be done at once. It needs no lock, and leaves it to the caller to wake the sleepers. */
    public abstract boolean step();

    @Override
    public final boolean advance() {
        boolean moved = step();
        if (moved) {
            area.wake(slots.takeSleepers());
        }
        return moved;
    }

    /** Has the awaited peer wake this member. The notice connects the two, and has the peer look at its own call. */
    public final void beforeSleep() {
        int peer = receivingFrom();
        if (peer != NO_PEER && slots.sleepUntil(peer)) {
            area.wake(1L << peer);
        }
    }

    /** Returns whether the other members need this one's values. */
    final boolean contributes() {
        return op != null || root == area.rank;
    }

    /** Returns whether this member's values change. */
    final boolean receives() {
        return op == null ? root != area.rank : root == ALL || root == area.rank;
    }

    @Override
    public final Window scratch(int depth) {
        return area.scratch(depth);
    }

    @Override
    public final boolean isDone() {
        return done;
    }

    @Override
    public final int sendingTo() {
        return NO_PEER;
    }

    @Override
    public final int receivingFrom() {
        return done ? NO_PEER : slots.awaited();
    }
}
