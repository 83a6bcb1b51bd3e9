package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * A sum of doubles with no rounding, so that it does not depend on the rows' order. It is an integer in digits of 32
 * bits, of which only the range in use is held. Each has room for 2³⁰ terms.
 */
final class ExactSum {
    private static final int DIGIT_BITS = 32;
    private static final long DIGIT_MASK = (1L << DIGIT_BITS) - 1;
    private static final int FRACTION_BITS = 52;

    /** Digit 0 counts units of 2 to the minus this, which no double is below. */
    private static final int BIAS = FRACTION_BITS - Double.MIN_EXPONENT;

    private long[] digits = {};
    private int first;

    /** Most weights are 1. */
    private long ones;

    /** The part that came from other sums. */
    private BigDecimal merged = BigDecimal.ZERO;

    /** Leaves out a term that has overflowed; a value that large is refused once its column is known. */
    void add(double term) {
        if (term == 1) {
            ones++;
        } else if (term != 0 && Double.isFinite(term)) {
            addDigits(term);
        }
    }

    /** Adds a whole number times a power of two. The product must be far from both ends of a double's range. */
    void add(long whole, int exponent) {
        add(Math.scalb((double) (whole & DIGIT_MASK), exponent));
        add(Math.scalb((double) (whole >> DIGIT_BITS), exponent + DIGIT_BITS));
    }

    private void addDigits(double term) {
        int exponent = Math.max(Math.getExponent(term), Double.MIN_EXPONENT) - FRACTION_BITS;
        long leadingBit = Math.abs(term) < Double.MIN_NORMAL ? 0 : 1L << FRACTION_BITS;
        long magnitude = leadingBit | (Double.doubleToRawLongBits(term) & ((1L << FRACTION_BITS) - 1));
        int digit = (exponent + BIAS) / DIGIT_BITS;
        int shift = (exponent + BIAS) % DIGIT_BITS;
        cover(digit, digit + 2);
        long sign = term < 0 ? -1 : 1;
        long upper = magnitude >>> (DIGIT_BITS - shift);
        digits[digit - first] += sign * ((magnitude << shift) & DIGIT_MASK);
        digits[digit - first + 1] += sign * (upper & DIGIT_MASK);
        digits[digit - first + 2] += sign * (upper >>> DIGIT_BITS);
    }

    void addProduct(double one, double other) {
        double product = one * other;
        add(product);
        if (one != 1) {
            add(Math.fma(one, other, -product));
        }
    }

    ExactSum merge(ExactSum other) {
        ones += other.ones;
        merged = merged.add(other.otherTerms());
        return this;
    }

    BigDecimal value() {
        return otherTerms().add(BigDecimal.valueOf(ones));
    }

    void writeTo(DataOutput out) throws IOException {
        BigDecimal others = otherTerms();
        out.writeLong(ones);
        out.writeUTF(others.signum() == 0 ? "" : others.toString());
    }

    static ExactSum readFrom(DataInput in) throws IOException {
        ExactSum sum = new ExactSum();
        sum.ones = in.readLong();
        String others = in.readUTF();
        sum.merged = others.isEmpty() ? BigDecimal.ZERO : new BigDecimal(others);
        return sum;
    }

    private BigDecimal otherTerms() {
        BigInteger whole = BigInteger.ZERO;
        for (int i = digits.length - 1; i >= 0; i--) {
            whole = whole.shiftLeft(DIGIT_BITS).add(BigInteger.valueOf(digits[i]));
        }
        if (whole.signum() == 0) {
            return merged;
        }
        int zeros = whole.getLowestSetBit();
        int exponent = first * DIGIT_BITS - BIAS + zeros;
        BigInteger odd = whole.shiftRight(zeros);
        return merged.add(
                exponent >= 0
                        ? new BigDecimal(odd.shiftLeft(exponent))
                        : new BigDecimal(odd.multiply(BigInteger.valueOf(5).pow(-exponent)), -exponent));
    }

    private void cover(int lowest, int highest) {
        if (digits.length == 0) {
            first = lowest;
        }
        if (lowest < first) {
            long[] wider = new long[digits.length + first - lowest];
            System.arraycopy(digits, 0, wider, first - lowest, digits.length);
            digits = wider;
            first = lowest;
        }
        if (highest >= first + digits.length) {
            digits = Arrays.copyOf(digits, highest - first + 1);
        }
    }
}
