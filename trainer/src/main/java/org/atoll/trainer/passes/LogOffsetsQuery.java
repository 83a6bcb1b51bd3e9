package org.atoll.trainer.passes;

import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/** Asks a query about the rows as they would be with the logarithms of their offsets. */
public record LogOffsetsQuery(Query query) implements ForwardingQuery {
    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        return query.answer(Rows.map(share, LogOffsetsQuery::withLogarithms), threads);
    }

    private static Block withLogarithms(Block block) {
        double[] offsets = new double[block.rows()];
        Arrays.setAll(offsets, row -> StrictMath.log(block.offset(row)));
        return new Block(block.labels(), block.longestRow(), block.tiles(), block.weights(), block.groups(), offsets);
    }
}
