package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** How a checkpoint holds a vector. The static methods are the present way. */
interface VectorFormat {
    /** How many elements are copied at once. */
    int CHUNK = 1 << 13;

    double[] readVector(DataInput in, int length) throws IOException;

    static void write(double[] a, DataOutput out) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate(Double.BYTES * Math.min(CHUNK, a.length));
        for (int from = 0; from < a.length; from += CHUNK) {
            int count = Math.min(CHUNK, a.length - from);
            chunk.asDoubleBuffer().put(a, from, count);
            out.write(chunk.array(), 0, Double.BYTES * count);
        }
    }

    static double[] read(DataInput in, int length) throws IOException {
        double[] a = new double[length];
        ByteBuffer chunk = ByteBuffer.allocate(Double.BYTES * Math.min(CHUNK, length));
        for (int from = 0; from < length; from += CHUNK) {
            int count = Math.min(CHUNK, length - from);
            in.readFully(chunk.array(), 0, Double.BYTES * count);
            chunk.asDoubleBuffer().get(a, from, count);
        }
        return a;
    }
}
