package org.atoll.trainer.passes;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * Asks a query about one row in two to the power of {@code bits}, each of which counts so many times. The rows are
 * chosen by their hashes, so they are the same however the input is ordered or cut.
 */
public record SampleQuery(int bits, Query query) implements ForwardingQuery {
    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        return query.answer(threads.samples().of(bits, share, this::sample), threads);
    }

    /** Folds go by the high half of a hash, so this goes by the low half. */
    static int[] chosen(Block block, int bits) {
        long[] hashes = DigestQuery.rowHashes(block);
        return IntStream.range(0, hashes.length)
                .filter(row -> Long.numberOfTrailingZeros(hashes[row]) >= bits)
                .toArray();
    }

    private Block sample(Block block) {
        int[] rows = chosen(block, bits);
        return block.select(rows)
                .withWeights(Arrays.stream(rows)
                        .mapToDouble(row -> Math.scalb(block.weight(row), bits))
                        .toArray());
    }
}
