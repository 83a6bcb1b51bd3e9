package org.atoll.trainer.model;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/** Writes numbers for files and messages. */
public final class Numbers {
    private Numbers() {}

    /**
     * Returns the shortest text that reads back as the same value, a whole number without a point. {@code
     * Double.toString} is slower, and its digits changed with JDK 19.
     */
    public static String text(double value) {
        return value == (int) value ? Integer.toString((int) value) : NumberOutput.toString(value, true);
    }

    /** Returns a penalty for people. It has no exponent, so that all of a list have one form, unless it is extreme. */
    public static String penalty(double value) {
        String shortest = text(value);
        return value >= 1e-15 && value <= 1e15
                ? new BigDecimal(shortest).stripTrailingZeros().toPlainString()
                : shortest;
    }
}
