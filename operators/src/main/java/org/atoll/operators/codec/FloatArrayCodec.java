package org.atoll.operators.codec;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;

/** Encodes a {@code float[]} in one bulk copy. */
public final class FloatArrayCodec implements Codec<float[]> {
    @Inject
    public FloatArrayCodec() {}

    @Override
    public byte[] encode(float[] values) {
        byte[] bytes = Packing.allocate(values.length, Float.BYTES);
        Packing.wrap(bytes).asFloatBuffer().put(values);
        return bytes;
    }

    @Override
    public float[] decode(byte[] bytes) {
        float[] values = new float[Packing.count(bytes, Float.BYTES)];
        Packing.wrap(bytes).asFloatBuffer().get(values);
        return values;
    }
}
