package org.atoll.trainer.passes;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * Asks a query about one row in two to the power of {@code bits}, each of which counts so many times. The rows are
 * chosen by their hashes, so they are the same however the input is ordered or cut.
 */
public record SampleQuery(int bits, Query query) implements ForwardingQuery {
    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        Function<Block, int[]> chosen = chosen(bits, share, threads);
        return query.answer(
                Rows.map(share, threads.samples.of(bits, share, block -> sample(block, chosen.apply(block)))), threads);
    }

    /** Returns each block's rows that are in the sample. */
    static Function<Block, int[]> chosen(int bits, List<Rows> share, WorkerThreads threads) {
        return threads.sampleRows.of(bits, share, block -> {
            long[] hashes = DigestQuery.rowHashes(block);
            int[] rows = new int[hashes.length];
            int count = 0;
            for (int row = 0; row < hashes.length; row++) {
                // Folds go by the high half of a hash, so this goes by the low half.
                if (Long.numberOfTrailingZeros(hashes[row]) >= bits) {
                    rows[count++] = row;
                }
            }
            return Arrays.copyOf(rows, count);
        });
    }

    private Block sample(Block block, int[] rows) {
        double[] weights = new double[rows.length];
        Arrays.setAll(weights, i -> Math.scalb(block.weight(rows[i]), bits));
        return block.select(rows).withWeights(weights);
    }
}
