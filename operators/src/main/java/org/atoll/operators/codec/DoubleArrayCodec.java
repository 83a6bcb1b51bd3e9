package org.atoll.operators.codec;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;

/** Encodes a {@code double[]} in one bulk copy. */
public final class DoubleArrayCodec implements Codec<double[]> {
    @Inject
    public DoubleArrayCodec() {}

    @Override
    public byte[] encode(double[] values) {
        byte[] bytes = Packing.allocate(values.length, Double.BYTES);
        Packing.wrap(bytes).asDoubleBuffer().put(values);
        return bytes;
    }

    @Override
    public double[] decode(byte[] bytes) {
        double[] values = new double[Packing.count(bytes, Double.BYTES)];
        Packing.wrap(bytes).asDoubleBuffer().get(values);
        return values;
    }
}
