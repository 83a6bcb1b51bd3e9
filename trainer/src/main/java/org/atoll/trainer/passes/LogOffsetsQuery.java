package org.atoll.trainer.passes;

import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/** Asks a query about the rows as they would be with the logarithms of their offsets. */
public record LogOffsetsQuery(Query query) implements ForwardingQuery {
    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        return query.answer(share.stream().map(LogOffsetsQuery::withLogarithms).toList(), threads);
    }

    private static Rows withLogarithms(Rows rows) {
        List<Block> blocks =
                rows.blocks().stream().map(LogOffsetsQuery::withLogarithms).toList();
        return new Rows(rows.file(), blocks, rows.hasIndexZero(), rows.highestIndex());
    }

    private static Block withLogarithms(Block block) {
        double[] offsets = new double[block.rows()];
        Arrays.setAll(offsets, row -> StrictMath.log(block.offset(row)));
        return new Block(block.labels(), block.longestRow(), block.tiles(), block.weights(), block.groups(), offsets);
    }
}
