package org.atoll.trainer.passes;

import java.util.Arrays;

/** A number of about 104 bits: a double, and what rounding to that double left out. */
public record DoubleDouble(double high, double low) {
    public static final DoubleDouble ZERO = of(0);

    public static DoubleDouble of(double value) {
        return new DoubleDouble(value, 0);
    }

    static DoubleDouble ofLong(long value) {
        long top = value >> Integer.SIZE << Integer.SIZE;
        return sum((double) top, (double) (value - top));
    }

    public static DoubleDouble[] zeros(int count) {
        DoubleDouble[] zeros = new DoubleDouble[count];
        Arrays.fill(zeros, ZERO);
        return zeros;
    }

    /** Adds a product to a number whose two parts are in two arrays. */
    static void addProduct(double a, double b, double[] high, double[] low, int place) {
        double product = a * b;
        double sum = high[place] + product;
        low[place] += Math.fma(a, b, -product) + roundingOfSum(high[place], product, sum);
        high[place] = sum;
    }

    /** Returns what the rounded {@code sum} of two doubles lacks, exactly. */
    private static double roundingOfSum(double a, double b, double sum) {
        double partOfB = sum - a;
        return (a - (sum - partOfB)) + (b - partOfB);
    }

    public DoubleDouble plus(DoubleDouble other) {
        double sum = high + other.high;
        return sum(sum, roundingOfSum(high, other.high, sum) + (low + other.low));
    }

    public DoubleDouble minus(DoubleDouble other) {
        return plus(other.negated());
    }

    public DoubleDouble negated() {
        return new DoubleDouble(-high, -low);
    }

    public DoubleDouble times(DoubleDouble other) {
        double product = high * other.high;
        return sum(product, Math.fma(high, other.high, -product) + (high * other.low + low * other.high));
    }

    public DoubleDouble times(double factor) {
        return times(of(factor));
    }

    /** Subtracts {@code a[i] * b[i]} for each i below the count, with the same rounding as {@link #minus}. */
    public DoubleDouble minusProducts(DoubleDouble[] a, DoubleDouble[] b, int count) {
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

    public DoubleDouble over(DoubleDouble divisor) {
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
