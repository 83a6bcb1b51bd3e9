package org.atoll.operators.codec;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;

/** Encodes an {@code int[]} in one bulk copy. */
public final class IntArrayCodec implements Codec<int[]> {
    @Inject
    public IntArrayCodec() {}

    @Override
    public byte[] encode(int[] values) {
        byte[] bytes = Packing.allocate(values.length, Integer.BYTES);
        Packing.wrap(bytes).asIntBuffer().put(values);
        return bytes;
    }

    @Override
    public int[] decode(byte[] bytes) {
        int[] values = new int[Packing.count(bytes, Integer.BYTES)];
        Packing.wrap(bytes).asIntBuffer().get(values);
        return values;
    }
}
