package org.atoll.operators.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.atoll.core.internal.healing.PackedArrays;

/** The layout and the length checks that the array codecs share. */
final class Packing {
    private Packing() {}

    static byte[] allocate(int count, int elementBytes) {
        long length = (long) count * elementBytes;
        if (length > PackedArrays.MAX_BYTES) {
            throw new IllegalArgumentException("A codec cannot encode " + length
                    + " bytes in one array; send the values in parts, or use Group, which has no such limit");
        }
        return new byte[(int) length];
    }

    static int count(byte[] bytes, int elementBytes) {
        if (bytes.length % elementBytes != 0) {
            throw new IllegalArgumentException(bytes.length + " bytes are no whole number of " + elementBytes
                    + "-byte elements; the sender used another codec");
        }
        return bytes.length / elementBytes;
    }

    static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
