package org.atoll.operators.codec;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;

/** Encodes a {@code long[]} in one bulk copy. */
public final class LongArrayCodec implements Codec<long[]> {
    @Inject
    public LongArrayCodec() {}

    @Override
    public byte[] encode(long[] values) {
        byte[] bytes = Packing.allocate(values.length, Long.BYTES);
        Packing.wrap(bytes).asLongBuffer().put(values);
        return bytes;
    }

    @Override
    public long[] decode(byte[] bytes) {
        long[] values = new long[Packing.count(bytes, Long.BYTES)];
        Packing.wrap(bytes).asLongBuffer().get(values);
        return values;
    }
}
