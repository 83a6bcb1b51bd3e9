package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;

/** The weighted mean and deviation of some numbers. They are exact, so a weight of k is the same as k copies. */
final class Moments {
    /** The bits of a significand, and of each half of its square. */
    private static final int BITS = 53;

    /** A long has room for so many significands. */
    private static final int BATCH = 1 << (Long.SIZE - 1 - BITS);

    /** The batch has sums for so many exponents, of which a quarter are above that of the value that began it. */
    private static final int EXPONENTS = 64;

    /** Up to here, no square overflows or underflows. */
    private static final int MAX_EXPONENT = 400;

    private static final int SUMS_PER_EXPONENT = 3;

    private final ExactSum weight;
    private final ExactSum sum;
    private final ExactSum squares;

    /**
     * For each exponent, the sums of the significands of some values of weight 1, and of the halves of their squares.
     * Only a column with many values has them.
     */
    private long[] batch = {};

    private int lowestExponent;
    private int batched;
    private long unbatched;

    Moments() {
        this(new ExactSum(), new ExactSum(), new ExactSum());
    }

    private Moments(ExactSum weight, ExactSum sum, ExactSum squares) {
        this.weight = weight;
        this.sum = sum;
        this.squares = squares;
    }

    void add(double value, double copies) {
        long bits = Double.doubleToRawLongBits(value);
        int at = SUMS_PER_EXPONENT * (Math.getExponent(value) - lowestExponent);
        if (copies != 1 || at < 0 || at >= batch.length) {
            addAlone(value, copies);
            return;
        }
        long significand = (bits & ((1L << (BITS - 1)) - 1)) | (1L << (BITS - 1));
        long sign = bits >> (Long.SIZE - 1);
        long low = significand * significand;
        batch[at] += (significand ^ sign) - sign;
        batch[at + 1] += low & ((1L << BITS) - 1);
        batch[at + 2] += (Math.multiplyHigh(significand, significand) << (Long.SIZE - BITS)) | (low >>> BITS);
        if (++batched == BATCH) {
            endBatch();
        }
    }

    /** Ends the adding of values. */
    void finish() {
        endBatch();
        batch = new long[0];
    }

    BigDecimal weight() {
        return weight.value();
    }

    private void addAlone(double value, double copies) {
        weight.add(copies);
        if (value == 0) {
            return;
        }
        double square = value * value;
        sum.addProduct(copies, value);
        squares.addProduct(copies, square);
        squares.addProduct(copies, Math.fma(value, value, -square));
        if (copies == 1 && ++unbatched % BATCH == 0 && Math.abs(Math.getExponent(value)) <= MAX_EXPONENT - EXPONENTS) {
            endBatch();
            batch = new long[SUMS_PER_EXPONENT * EXPONENTS];
            lowestExponent = Math.getExponent(value) - EXPONENTS * 3 / 4;
        }
    }

    private void endBatch() {
        for (int at = 0; at < batch.length; at += SUMS_PER_EXPONENT) {
            if (batch[at + 2] != 0) {
                int unit = lowestExponent + at / SUMS_PER_EXPONENT - (BITS - 1);
                sum.add(batch[at], unit);
                squares.add(batch[at + 1], 2 * unit);
                squares.add(batch[at + 2], 2 * unit + BITS);
            }
        }
        Arrays.fill(batch, 0);
        weight.add((double) batched);
        batched = 0;
    }

    void merge(Moments other) {
        weight.merge(other.weight);
        sum.merge(other.sum);
        squares.merge(other.squares);
    }

    double mean() {
        return ratio(sum.value(), weight.value()).doubleValue();
    }

    double deviation() {
        BigDecimal all = weight.value();
        BigDecimal spread = squares.value().multiply(all).subtract(sum.value().pow(2));
        return ratio(spread.max(BigDecimal.ZERO), all.pow(2))
                .sqrt(MathContext.DECIMAL128)
                .doubleValue();
    }

    static BigDecimal ratio(BigDecimal part, BigDecimal whole) {
        return whole.signum() == 0 ? BigDecimal.ZERO : part.divide(whole, MathContext.DECIMAL128);
    }

    void writeTo(DataOutput out) throws IOException {
        for (ExactSum each : List.of(weight, sum, squares)) {
            each.writeTo(out);
        }
    }

    static Moments readFrom(DataInput in) throws IOException {
        return new Moments(ExactSum.readFrom(in), ExactSum.readFrom(in), ExactSum.readFrom(in));
    }
}
