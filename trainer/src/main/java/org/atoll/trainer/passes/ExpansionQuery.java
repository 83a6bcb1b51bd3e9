package org.atoll.trainer.passes;

import java.util.List;

/** A question about the loss near a model. A worker computes the rows' terms once for all that share that model. */
sealed interface ExpansionQuery extends Query
        permits TermSizesQuery, GradientQuery, MomentsQuery, HessianQuery, ProductQuery {
    Expansion at();

    @Override
    default int width() {
        return at().columns().width() * at().loss().outputs();
    }

    @Override
    default List<double[]> models() {
        return List.of(at().model());
    }
}
