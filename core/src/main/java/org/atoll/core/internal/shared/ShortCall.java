package org.atoll.core.internal.shared;

import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** A collective whose payload fits in a slot. Each member posts once, and one that needs the result works it out. */
final class ShortCall<A> extends SharedCall<A> {
    private boolean posted;

    ShortCall(SharedArea area, Envelope envelope, Slice<A> values, @Nullable Op op, int root) {
        super(area, envelope, values, op, root);
    }

    @Override
    public boolean isShort() {
        return true;
    }

    @Override
    public boolean step() {
        boolean moved = !posted && slots.hasRoom();
        if (moved) {
            post();
        }
        if (posted && !done && (!receives() || (op == null ? slots.hasPosted(root) : slots.allHavePosted()))) {
            finish();
            return true;
        }
        return moved;
    }

    private void post() {
        if (contributes()) {
            type.write(values.array(), values.offset(), values.length(), slots.next());
        }
        slots.post(envelope);
        posted = true;
    }

    private void finish() {
        int bytes = values.length() * type.bytes;
        area.traffic.addSent(Envelope.WORDS * Long.BYTES + (contributes() ? bytes : 0));
        if (receives()) {
            Window result = op == null ? slots.payloadOf(root) : scratch(0);
            if (op != null) {
                Order order = root == ALL ? area.recursiveDoubling : area.tree(root, values);
                order.fold(this, type.arrays(), result, values.length(), op);
            }
            type.read(result, values.array(), values.offset(), values.length());
            if (root == ALL) {
                type.canonicalise(values.array(), values.offset(), values.length());
            }
            area.traffic.addReceived(op == null ? bytes : bytes * (area.size - 1));
        }
        done = true;
    }

    @Override
    public Window of(int member) {
        return slots.payloadOf(member);
    }
}
