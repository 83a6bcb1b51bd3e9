package org.atoll.core.internal.partitions;

import java.nio.ByteBuffer;

/** A buffer that is used again and again, so that copying the partitions makes no garbage. */
public final class Scratch {
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    /** Returns room for so many bytes, from the start of an array. What the last call returned is then void. */
    public ByteBuffer of(int bytes) {
        if (buffer.capacity() < bytes) {
            buffer = ByteBuffer.allocate(bytes);
        }
        return buffer.clear().limit(bytes);
    }
}
