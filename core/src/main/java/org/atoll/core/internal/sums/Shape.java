package org.atoll.core.internal.sums;

/** What sums must share to be added to each other. The bound is infinite if none was stated. */
public record Shape(int length, double bound, long terms) {
    public Shape {
        if (length < 0 || length > BinnedAccumulator.MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "The length of Sums must be 0 to " + BinnedAccumulator.MAX_LENGTH + ", not " + length);
        }
    }

    public static Shape unbounded(int length) {
        return new Shape(length, Double.POSITIVE_INFINITY, 0);
    }

    public static Shape bounded(int length, double bound, long terms) {
        if (!(bound >= 0 && Double.isFinite(bound)) || terms < 0 || terms > 1L << 60) {
            throw new IllegalArgumentException(
                    "Sums need a finite bound that is not negative, and 0 to 2^60 terms, not " + bound + " and "
                            + terms);
        }
        return new Shape(length, Math.abs(bound), terms);
    }

    /** Returns so many sums of this kind, with no terms. */
    public Accumulator accumulator(int sums) {
        return Double.isFinite(bound) ? new FixedPointAccumulator(sums, bound, terms) : new BinnedAccumulator(sums);
    }

    @Override
    public String toString() {
        return length + " sums "
                + (Double.isFinite(bound) ? "of at most " + terms + " terms up to " + bound : "with no bound");
    }
}
