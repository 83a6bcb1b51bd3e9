package org.atoll.trainer.passes;

import java.util.BitSet;
import java.util.List;
import org.atoll.trainer.libsvm.Rows;

/** Asks which features the rows use. Unlike any other, its {@link Aggregate.Usage} depends on who holds which rows. */
public record UsageQuery(int indexBase, int width) implements Query {
    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        BitSet used = FeatureSet.usedBy(share, indexBase, width);
        return new Aggregate.Usage(used.toLongArray(), used.cardinality());
    }
}
