package org.atoll.trainer.libsvm;

import java.util.function.LongFunction;

/**
 * The indices that a row may have.
 *
 * @param objection says, for an index outside the range, what is wrong and what to do
 */
public record IndexRange(int lowest, int highest, LongFunction<String> objection) {
    /** Every index that an {@code int} can hold. */
    public static final IndexRange ANY =
            new IndexRange(0, Integer.MAX_VALUE, index -> "the index is above the limit of " + Integer.MAX_VALUE);

    /** Narrows the range to start at 1, with a reason to give for index 0. */
    public IndexRange withoutZero(String reason) {
        return new IndexRange(1, highest, index -> index == 0 ? reason : objection.apply(index));
    }

    /** Narrows the range to end at an index, with a reason to give for those above. */
    public IndexRange upTo(int limit, LongFunction<String> reason) {
        return limit >= highest
                ? this
                : new IndexRange(lowest, limit, index -> (index > limit ? reason : objection).apply(index));
    }
}
