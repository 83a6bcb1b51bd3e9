package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/** Asks for the sum of the rows' hashes, which tells one input from another however it is ordered, cut or spelt. */
public record DigestQuery() implements Query {
    /** Odd, with its bits well mixed: 2^64 over the golden ratio. */
    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    public long ask(Data data) throws IOException, InterruptedException {
        return ((Aggregate.Sums) data.ask(this)).values()[0];
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        long sum = WorkerThreads.blocks(share).mapToLong(DigestQuery::digest).sum();
        return new Aggregate.Sums(new long[] {sum});
    }

    private static long digest(Block block) {
        long[] hashes = rowHashes(block);
        for (int row = 0; row < block.groups().length; row++) {
            hashes[row] = mix(hashes[row] + block.groups()[row]);
        }
        return IntStream.range(0, block.rows())
                .mapToLong(row -> block.weight(row) == 1
                        ? hashes[row]
                        : mix(hashes[row] + Double.doubleToRawLongBits(block.weight(row))))
                .sum();
    }

    /** Returns a hash of each row's label, pairs and offset. */
    static long[] rowHashes(Block block) {
        long[] pairs = new long[block.rows()];
        for (Tile tile : block.tiles()) {
            for (int i = 0; i < tile.size(); i++) {
                pairs[tile.row(i)] += mix(Double.doubleToRawLongBits(tile.value(i)) + MULTIPLIER * tile.index(i));
            }
        }
        for (int row = 0; row < block.offsets().length; row++) {
            // It counts as a pair whose index is -1. Like a pair, it is left out if it is 0.
            pairs[row] += block.offset(row) == 0 ? 0 : mix(Double.doubleToRawLongBits(block.offset(row)) - MULTIPLIER);
        }
        Arrays.setAll(
                pairs, row -> mix(mix(pairs[row] + MULTIPLIER) + Double.doubleToRawLongBits(block.labels()[row])));
        return pairs;
    }

    /** Returns a hash of each row's group. */
    static long[] groupHashes(Block block) {
        return Arrays.stream(block.groups()).map(group -> mix(mix(group))).toArray();
    }

    private static long mix(long bits) {
        long product = (bits ^ (bits >>> 32)) * MULTIPLIER;
        return product ^ (product >>> 29);
    }
}
