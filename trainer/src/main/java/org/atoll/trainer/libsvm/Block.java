package org.atoll.trainer.libsvm;

import java.util.Arrays;
import java.util.List;

/**
 * Consecutive rows, with their non-zeros sorted by index. A pass then sweeps the model from one end to the other, and
 * jumps about only among the block's rows, which fit in a core's cache. Row by row it would miss the cache on every
 * rare feature, and take three times as long. Each row still meets its own values by ascending index, so its score does
 * not depend on which rows share its block.
 *
 * @param longestRow in non-zeros
 * @param weights how much each row counts; empty if all count as 1
 * @param groups each row's {@link RowSource#group}; empty if rows have none
 * @param offsets what is added to each row's score; empty if that is 0 for all
 */
public record Block(
        double[] labels, int longestRow, List<Tile> tiles, double[] weights, long[] groups, double[] offsets) {
    public static final int MAX_ROWS = 1 << 14;

    /** Returns the same rows as a fold weighs them. They have no groups, which only serve to make the folds. */
    public Block withWeights(double[] others) {
        return new Block(labels, longestRow, tiles, others, new long[0], offsets);
    }

    /** Returns a copy of some rows, given in ascending order. They have no groups either. */
    public Block select(int[] rows) {
        int[] newRows = new int[rows()];
        Arrays.fill(newRows, -1);
        for (int i = 0; i < rows.length; i++) {
            newRows[rows[i]] = i;
        }
        List<Tile> selected = tiles.stream()
                .map(tile -> tile.select(rows, newRows))
                .filter(tile -> tile.size() > 0)
                .toList();
        return new Block(
                select(labels, rows), longestRow, selected, select(weights, rows), new long[0], select(offsets, rows));
    }

    private static double[] select(double[] values, int[] rows) {
        return values.length == 0
                ? values
                : Arrays.stream(rows).mapToDouble(row -> values[row]).toArray();
    }

    public double offset(int row) {
        return offsets.length == 0 ? 0 : offsets[row];
    }

    public double weight(int row) {
        return weights.length == 0 ? 1 : weights[row];
    }

    public int rows() {
        return labels.length;
    }

    public long nonZeros() {
        return tiles.stream().mapToLong(Tile::size).sum();
    }
}
