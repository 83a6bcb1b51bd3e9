package org.atoll.core.internal.elastic;

import org.atoll.core.internal.group.Reductions.Rounding;

/**
 * How far two numbers may lie apart, and still differ by rounding alone.
 *
 * @param ofChange a share of the most that the step has changed any number of the item
 * @param ofMagnitude a share of the largest number around. Near an optimum a gradient is nothing but rounding errors,
 *     so its own size is no measure
 */
record Tolerance(double ofChange, double ofMagnitude) {
    private static final Tolerance EXACT = new Tolerance(0, 0);

    static Tolerance of(Rounding rounding) {
        return switch (rounding) {
            case NONE -> EXACT;
            case DOUBLE -> new Tolerance(1e-7, 1e-12);
            case FLOAT -> new Tolerance(1e-3, 1e-6);
        };
    }

    boolean allows(double expected, double actual, double change, double magnitude) {
        return Double.compare(expected, actual) == 0
                || (!equals(EXACT) && Math.abs(expected - actual) <= ofChange * change + ofMagnitude * magnitude);
    }
}
