package org.atoll.trainer.passes;

import java.util.List;

/** Asks another query about rows that it has chosen or changed. Its vectors travel as that query's do. */
sealed interface ForwardingQuery extends Query permits SubsetQuery, SampleQuery, LogOffsetsQuery {
    Query query();

    @Override
    default int width() {
        return query().width();
    }

    @Override
    default List<double[]> models() {
        return query().models();
    }

    @Override
    default int sumsPerFeature() {
        return query().sumsPerFeature();
    }
}
