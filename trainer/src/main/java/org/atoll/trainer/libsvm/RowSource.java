package org.atoll.trainer.libsvm;

import java.io.Closeable;
import java.io.IOException;
import java.util.OptionalLong;

/** A cursor over rows of numbers, as a {@link RowLoader} keeps them. */
public interface RowSource extends Closeable {
    /** Moves to the next row, and tells whether there is one. */
    boolean next() throws IOException;

    double label();

    /** Returns the row's number of pairs. */
    int size();

    /** Returns an array that starts with the row's indices, in ascending order. The next row reuses it. */
    int[] indices();

    /** Returns an array that starts with the row's values. The next row reuses it. */
    double[] values();

    /** Returns how much the row counts, from 0 to 1. */
    default double weight() {
        return 1;
    }

    /** Returns what is added to the row's score. */
    default double offset() {
        return 0;
    }

    /** Returns a number that the rows which belong in one fold share. Either all rows have one, or none has. */
    default OptionalLong group() {
        return OptionalLong.empty();
    }
}
