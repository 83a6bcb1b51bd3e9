package org.atoll.trainer.solver;

import org.atoll.trainer.passes.DoubleDouble;

/** Arithmetic on arrays of one length, each in one fixed order. */
final class Vectors {
    private Vectors() {}

    static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    static double dot(DoubleDouble[] a, DoubleDouble[] b) {
        return -DoubleDouble.ZERO.minusProducts(a, b, a.length).high();
    }

    /** Adds {@code factor * b} to {@code a}. */
    static void add(double[] a, double factor, double[] b) {
        for (int i = 0; i < a.length; i++) {
            a[i] += factor * b[i];
        }
    }

    /** Returns {@code a + factor * b}. */
    static double[] sum(double[] a, double factor, double[] b) {
        double[] sum = a.clone();
        add(sum, factor, b);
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
}
