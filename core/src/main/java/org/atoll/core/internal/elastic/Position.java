package org.atoll.core.internal.elastic;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The start of a step. A call of {@code once} has one step, and is done at step 1. */
record Position(long call, long step) implements Comparable<Position> {
    static final Position START = new Position(0, 0);

    static Position read(DataInput in) throws IOException {
        return new Position(in.readLong(), in.readLong());
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(call);
        out.writeLong(step);
    }

    Position next() {
        return new Position(call, step + 1);
    }

    @Override
    public int compareTo(Position other) {
        return call != other.call ? Long.compare(call, other.call) : Long.compare(step, other.step);
    }
}
