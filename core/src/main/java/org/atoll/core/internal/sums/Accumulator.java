package org.atoll.core.internal.sums;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A vector of sums in integers, whose addition is associative. One thread at a time may change it. */
public sealed interface Accumulator permits BinnedAccumulator, FixedPointAccumulator {
    /** Adds a term, and checks the index. */
    void add(int index, double term);

    /** Adds {@code factor * values[i]} to sum {@code first + i}. */
    default void add(int first, double factor, double[] values) {
        for (int i = 0; i < values.length; i++) {
            add(first + i, factor * values[i]);
        }
    }

    /** Adds {@code factor * values[i]} to sum {@code indices[i]}, and checks those indices. */
    default void add(int[] indices, double factor, double[] values) {
        for (int i = 0; i < values.length; i++) {
            add(indices[i], factor * values[i]);
        }
    }

    double get(int index);

    /** Adds a sum of another accumulator, which has the same kind and bound, to one of this. */
    void merge(int index, Accumulator other, int otherIndex);

    /** Writes one sum, unrounded, as bytes that depend only on which terms it has. */
    void write(int index, DataOutput out) throws IOException;

    /** Adds a sum that an accumulator of the same kind and bound has written to one of this. */
    void merge(int index, DataInput in) throws IOException;

    /** Returns a new accumulator of that length, which begins with the first {@code used} sums of this. */
    default Accumulator grown(int used, int length) {
        Accumulator grown = empty(length);
        for (int i = 0; i < used; i++) {
            grown.merge(i, this, i);
        }
        return grown;
    }

    /** Returns an accumulator of the same kind and bound, with no terms. */
    Accumulator empty(int length);

    /** Returns a number of bits that holds the magnitude of each integer that {@link #allReduce} would add. */
    int bits();

    /** Returns the length up to which a list of all sums takes less time than the collectives of {@link #allReduce}. */
    int shortLength();

    /**
     * Returns a new array with the {@link Entries} of the sums that may not be zero, or null if there are more than so
     * many. {@link #bits} must be less than 64.
     *
     * @param from where in the array the entries begin
     */
    long @Nullable [] list(int from, int most);

    /** Replaces the sums that are among some {@link Entries}, which include all that {@link #list} gives. */
    void replace(long[] entries, int from);

    /**
     * Replaces each sum with that of all members' terms, and then runs what follows.
     *
     * @param mayOverflow whether the members' words might overflow if they were added as they are; equal on all members
     */
    void allReduce(Collectives members, boolean mayOverflow, Runnable then);

    /** The collectives that an accumulator needs of a group. Each runs what follows it, maybe after it returns. */
    interface Collectives {
        void max(byte[] values, Runnable then);

        /** Adds up the first {@code count} values. */
        void sum(long[] values, int count, Runnable then);
    }
}
