package org.atoll.trainer.libsvm;

import java.util.List;
import java.util.function.Function;

/**
 * The rows of a file or of a part of one, in memory. Values of zero are not kept, but their indices count.
 *
 * @param hasIndexZero whether any row has index 0
 * @param highestIndex -1 if no row has a pair
 * @param validation whether they are held out of training
 * @param wideIndices those too high for a block, whose pairs are left out until the rows are numbered anew
 * @param tableSummary what the first reading of a table has found, in place of any rows
 */
public record Rows(
        String file,
        List<Block> blocks,
        boolean hasIndexZero,
        int highestIndex,
        boolean validation,
        long[] wideIndices,
        byte[] tableSummary) {
    public Rows(String file, List<Block> blocks, boolean hasIndexZero, int highestIndex) {
        this(file, blocks, hasIndexZero, highestIndex, false, new long[0], new byte[0]);
    }

    /** Returns the same rows, with another block in the place of each. */
    public static List<Rows> map(List<Rows> share, Function<Block, Block> change) {
        return share.stream()
                .map(rows -> new Rows(
                        rows.file,
                        rows.blocks.stream().map(change).toList(),
                        rows.hasIndexZero,
                        rows.highestIndex,
                        rows.validation,
                        rows.wideIndices,
                        rows.tableSummary))
                .toList();
    }
}
