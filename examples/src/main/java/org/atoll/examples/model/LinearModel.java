package org.atoll.examples.model;

import java.util.OptionalDouble;
import org.atoll.examples.libsvm.IndexRange;
import org.atoll.examples.libsvm.RowReader;
import org.jspecify.annotations.Nullable;

/**
 * Weights, and what their score means.
 *
 * @param classes null for a regression
 * @param indexBase the index, 0 or 1, by which data files name the first weight
 */
public record LinearModel(
        Solver solver, @Nullable Classes classes, double[] weights, OptionalDouble intercept, int indexBase) {
    /** Why a model of one-based data refuses index 0. */
    public static final String ONE_BASED = "index 0 is not in the model, whose indices start at 1."
            + " If the data is zero-based, say so with --index-base 0";

    public LinearModel withIndexBase(int base) {
        return new LinearModel(solver, classes, weights, intercept, base);
    }

    /** Returns the indices that it can score. Those past its weights count as zero. */
    public IndexRange indices() {
        return indexBase == 0 ? IndexRange.ANY : IndexRange.ANY.withoutZero(ONE_BASED);
    }

    /** Adds up in LIBLINEAR's order, so that the two agree even on a score that is all but zero. */
    public double score(RowReader row) {
        int[] indices = row.indices();
        double[] values = row.values();
        double sum = 0;
        for (int i = 0; i < row.size() && indices[i] - indexBase < weights.length; i++) {
            sum += weights[indices[i] - indexBase] * values[i];
        }
        return sum + intercept.orElse(0);
    }
}
