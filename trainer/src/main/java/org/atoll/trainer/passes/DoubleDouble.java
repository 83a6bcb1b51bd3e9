package org.atoll.trainer.passes;

/** A number of about 104 bits: a double, and what rounding to that double left out. */
record DoubleDouble(double high, double low) {
    static final DoubleDouble ZERO = of(0);

    static DoubleDouble of(double value) {
        return new DoubleDouble(value, 0);
    }

    static DoubleDouble ofLong(long value) {
        long top = value >> Integer.SIZE << Integer.SIZE;
        return sum((double) top, (double) (value - top));
    }

    /** Returns what the rounded {@code sum} of two doubles lacks, exactly. */
    static double roundingOfSum(double a, double b, double sum) {
        double partOfB = sum - a;
        return (a - (sum - partOfB)) + (b - partOfB);
    }

    DoubleDouble plus(DoubleDouble other) {
        double sum = high + other.high;
        return sum(sum, roundingOfSum(high, other.high, sum) + (low + other.low));
    }

    DoubleDouble minus(DoubleDouble other) {
        return plus(other.negated());
    }

    DoubleDouble negated() {
        return new DoubleDouble(-high, -low);
    }

    DoubleDouble times(DoubleDouble other) {
        double product = high * other.high;
        return sum(product, Math.fma(high, other.high, -product) + (high * other.low + low * other.high));
    }

    /** Subtracts {@code a[i] * b[i]} for each i below the count, with the same rounding as {@link #minus}. */
    DoubleDouble minusProducts(DoubleDouble[] a, DoubleDouble[] b, int count) {
        double restHigh = high;
        double restLow = low;
        for (int i = 0; i < count; i++) {
            DoubleDouble product = a[i].times(b[i]);
            double sum = restHigh - product.high;
            double rounding = roundingOfSum(restHigh, -product.high, sum) + (restLow - product.low);
            restHigh = sum + rounding;
            restLow = roundingOfSum(sum, rounding, restHigh);
        }
        return new DoubleDouble(restHigh, restLow);
    }

    DoubleDouble over(DoubleDouble divisor) {
        double quotient = high / divisor.high;
        return sum(quotient, minus(divisor.times(of(quotient))).high / divisor.high);
    }

    /** Multiplies by a power of two. */
    DoubleDouble scaled(int exponent) {
        return new DoubleDouble(Math.scalb(high, exponent), Math.scalb(low, exponent));
    }

    private static DoubleDouble sum(double a, double b) {
        double sum = a + b;
        return new DoubleDouble(sum, roundingOfSum(a, b, sum));
    }
}
