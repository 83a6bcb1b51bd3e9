package org.atoll.trainer.libsvm;

import java.util.List;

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
}
