package org.atoll.trainer.passes;

import java.util.List;
import org.atoll.trainer.libsvm.Rows;

/** Asks a query about only some of the rows. */
record SubsetQuery(Subset subset, Query query) implements ForwardingQuery {
    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        Division folds = subset.folds();
        List<Rows> own = folds == null
                ? share.stream()
                        .filter(rows -> rows.validation() == subset.heldOut())
                        .toList()
                : threads.folded(subset, share, block -> folds.weigh(block, subset.fold(), subset.heldOut()));
        return query.answer(own, threads);
    }
}
