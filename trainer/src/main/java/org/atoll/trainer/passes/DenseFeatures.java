package org.atoll.trainer.passes;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Tile;

/**
 * The few features whose Hessian is formed as a matrix. They are numbered from 0, and the intercept comes first.
 *
 * @param features the others, in ascending order
 */
public record DenseFeatures(boolean intercept, int[] features) {
    public static final DenseFeatures NONE = new DenseFeatures(false, new int[0]);
    public static final DenseFeatures INTERCEPT = new DenseFeatures(true, new int[0]);

    private static final Tile ONES =
            Tile.column(0, DoubleStream.generate(() -> 1).limit(Block.MAX_ROWS).toArray());

    /** A dense feature's values in some rows: a tile's entries from {@code from} up to {@code to}. */
    record Run(int number, Tile tile, int from, int to) {}

    /** Their non-zero values. Those of row r are from {@code starts[r]} up to {@code starts[r + 1]}. */
    record SparseRows(int[] starts, int[] numbers, double[] values) {}

    public int count() {
        return features.length + (intercept ? 1 : 0);
    }

    /** Returns which feature of a model has a number. The intercept is the one past the last. */
    public int feature(int number, Columns columns) {
        return !intercept ? features[number] : number == 0 ? columns.width() : features[number - 1];
    }

    /** Sorts a block's values by row, and within a row by number. */
    SparseRows rows(Columns columns, Block block) {
        List<Run> runs = runs(columns, block);
        int[] starts = new int[block.rows() + 1];
        for (Run run : runs) {
            count(run, starts);
        }
        for (int row = 0; row < block.rows(); row++) {
            starts[row + 1] += starts[row];
        }
        SparseRows rows = new SparseRows(starts, new int[starts[block.rows()]], new double[starts[block.rows()]]);
        int[] next = starts.clone();
        for (Run run : runs) {
            copy(run, rows, next);
        }
        return rows;
    }

    /** Returns their non-zero values, by ascending number. The intercept's are ones. */
    List<Run> runs(Columns columns, Block block) {
        List<Run> runs = new ArrayList<>();
        if (intercept) {
            runs.add(new Run(0, ONES, 0, block.rows()));
        }
        int base = columns.indexBase();
        int first = 0;
        for (Tile tile : block.tiles()) {
            while (first < features.length && features[first] + base < tile.firstIndex()) {
                first++;
            }
            for (int next = first, to = 0; next < features.length && to < tile.size(); next++) {
                int from = firstAbove(features[next] + base - 1, tile, to);
                to = firstAbove(features[next] + base, tile, from);
                if (from < to) {
                    runs.add(new Run(intercept ? next + 1 : next, tile, from, to));
                }
            }
        }
        return runs;
    }

    private static int firstAbove(int index, Tile tile, int from) {
        int low = from;
        int high = tile.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (tile.index(middle) > index) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private static void count(Run run, int[] starts) {
        for (int i = run.from; i < run.to; i++) {
            starts[run.tile.row(i) + 1]++;
        }
    }

    private static void copy(Run run, SparseRows rows, int[] next) {
        for (int i = run.from; i < run.to; i++) {
            int at = next[run.tile.row(i)]++;
            rows.numbers[at] = run.number;
            rows.values[at] = run.tile.value(i);
        }
    }
}
