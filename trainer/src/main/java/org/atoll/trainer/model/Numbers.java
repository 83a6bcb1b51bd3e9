package org.atoll.trainer.model;

import com.fasterxml.jackson.core.io.NumberOutput;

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
}
