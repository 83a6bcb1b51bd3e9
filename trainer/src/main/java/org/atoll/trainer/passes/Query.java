package org.atoll.trainer.passes;

import java.util.List;
import org.atoll.trainer.libsvm.Rows;

/** A question about the rows. Anyone who holds some can answer it for those, having seen no earlier question. */
public sealed interface Query
        permits RowStatisticsQuery,
                CopiesQuery,
                DigestQuery,
                ExponentsQuery,
                ExpansionQuery,
                SampleSizeQuery,
                StepsQuery,
                TableQuery,
                IndicesQuery,
                LabelsQuery,
                UsageQuery,
                WeightsQuery,
                ForwardingQuery,
                HeldOutQuery {
    Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException;

    /** Returns the number of features for which the answer needs memory, if it needs any for each feature. */
    default int width() {
        return 0;
    }

    /**
     * Returns its arrays of weights, which end with the intercepts. An answer depends only on those, and on the weights
     * of the features that the rows use.
     */
    default List<double[]> models() {
        return List.of();
    }

    /**
     * Returns how many sums each feature has, side by side, at the start of an answer. They are zero for a feature that
     * the rows do not use.
     */
    default int sumsPerFeature() {
        return 0;
    }
}
