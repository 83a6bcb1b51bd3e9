package org.atoll.trainer.passes;

import org.atoll.operators.Sums;

/**
 * The scale at which terms go into {@link Sums}. Scaled terms of different bounds can share one vector of sums, which
 * travels as the integers of an {@link Aggregate.Sums}.
 *
 * @param factor the power of two by which a term is multiplied before its fraction is cut off
 * @param bits every term is then below two to this power
 */
public record FixedPoint(double factor, int bits) {
    /** Keeps the factor finite when the bound is zero or nearly. */
    private static final int LOWEST_EXPONENT = -900;

    /**
     * Returns the finest scale for this many terms of at most this size. One bit is spare, for the bound's rounding.
     */
    public static FixedPoint of(double bound, long terms) {
        int bits = -Math.getExponent(Sums.bounded(0, 1, Math.max(0, terms)).unit());
        int exponent = Math.max(LOWEST_EXPONENT, Math.getExponent(bound) + 1);
        return new FixedPoint(Math.scalb(1.0, bits - exponent), bits);
    }

    /** Returns sums of this many scaled terms. Their bound, with the spare bit, is such that their unit is 1. */
    static Sums sums(int length, long terms) {
        return Sums.bounded(length, Math.nextDown(Math.scalb(2.0, of(1, terms).bits)), terms);
    }

    /** Adds a term to a pair of sums, the second of which keeps the fraction that the first cuts off. */
    void addWide(double term, Sums sums, int at) {
        double scaled = term * factor;
        sums.add(at, scaled);
        sums.add(at + 1, (scaled - (double) (long) scaled) * (double) (1L << bits));
    }

    double wideValue(long[] sums, int at) {
        return ((double) sums[at] + (double) sums[at + 1] / (double) (1L << bits)) / factor;
    }

    /** Returns the most that {@link #addWide} cuts off a term. */
    double wideResolution() {
        return 1 / factor / (double) (1L << bits);
    }
}
