package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Arithmetic on arrays of one length, each in one fixed order. A large model does not fit in a cache, so the time goes
 * by the number of sweeps, and some methods do two things in one. */
final class Vectors {
    private static final int CHUNK = 1 << 13;

    /** How a checkpoint holds a vector. */
    interface Format {
        double[] read(DataInput in, int length) throws IOException;
    }

    private Vectors() {}

    static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    /** Returns the elements at some places. */
    static double[] gather(double[] a, int[] places) {
        double[] some = new double[places.length];
        for (int i = 0; i < places.length; i++) {
            some[i] = a[places[i]];
        }
        return some;
    }

    /** Adds {@code factor * b} to {@code a}. */
    static void add(double[] a, double factor, double[] b) {
        for (int i = 0; i < a.length; i++) {
            a[i] += factor * b[i];
        }
    }

    /** Adds {@code factor * b} to {@code a}, and returns the inner product of the result and {@code c}. */
    static double addAndDot(double[] a, double factor, double[] b, double[] c) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            a[i] += factor * b[i];
            sum += c[i] * a[i];
        }
        return sum;
    }

    /** Returns the inner product of {@code a - b} and {@code c - d}. */
    static double dotOfDifferences(double[] a, double[] b, double[] c, double[] d) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += (a[i] - b[i]) * (c[i] - d[i]);
        }
        return sum;
    }

    /** Returns {@code a + factor * b}. */
    static double[] sum(double[] a, double factor, double[] b) {
        return sumInto(new double[a.length], a, factor, b);
    }

    /** Returns {@code sum}, set to {@code a + factor * b}. */
    static double[] sumInto(double[] sum, double[] a, double factor, double[] b) {
        for (int i = 0; i < a.length; i++) {
            sum[i] = a[i] + factor * b[i];
        }
        return sum;
    }

    /** Zeros stay positive, so that no model has a weight of -0. */
    static double[] negated(double[] a) {
        double[] negated = new double[a.length];
        for (int i = 0; i < a.length; i++) {
            negated[i] = 0 - a[i];
        }
        return negated;
    }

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
