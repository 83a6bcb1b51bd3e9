package org.atoll.trainer.passes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Tile;

/**
 * The loss near a model, as a function of the intercept and of a few features' weights. These are its
 * <em>variables</em>: the intercept is number 0, and the features follow.
 *
 * @param features in ascending order
 */
record Subproblem(Columns columns, RowLoss loss, double[] model, int[] features) {
    /** A variable's values in some rows: a tile's entries from {@code from} up to {@code to}. */
    record Run(int variable, Tile tile, int from, int to) {}

    /** The variables' non-zero values. Those of row r are from {@code starts[r]} up to {@code starts[r + 1]}. */
    record SparseRows(int[] starts, int[] variables, double[] values) {}

    int variables() {
        return features.length + 1;
    }

    /** Returns a variable's place in a model. */
    int place(int variable) {
        return variable == 0 ? columns.width() : features[variable - 1];
    }

    /** Returns a feature's variable, or 0 or less if it has none. */
    int variable(int feature) {
        return Arrays.binarySearch(features, feature) + 1;
    }

    /** Scores are summed in twice a double's precision, since weights of columns with an offset nearly cancel. */
    Terms terms(Block block) {
        int rows = block.rows();
        double[] high = new double[rows];
        double[] low = new double[rows];
        Arrays.fill(high, model[columns.width()]);
        for (Tile tile : block.tiles()) {
            addProducts(tile, high, low);
        }
        // A regression's label may cancel too, so it is subtracted before the score is rounded.
        boolean regression = loss instanceof RowLoss.Squared;
        for (int row = 0; row < rows; row++) {
            high[row] = high[row] - (regression ? block.labels()[row] : 0) + low[row];
        }
        return Terms.of(loss, block, regression ? new double[rows] : block.labels(), high);
    }

    /** Sorts a block's values by row, and within a row by variable. */
    SparseRows rows(Block block) {
        List<Run> runs = runs(block);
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

    /** Returns the variables' non-zero values, by ascending variable. The first run has the intercept's ones. */
    List<Run> runs(Block block) {
        List<Run> runs = new ArrayList<>();
        runs.add(new Run(0, ones(block.rows()), 0, block.rows()));
        int first = 0;
        for (Tile tile : block.tiles()) {
            while (first < features.length && index(first) < tile.firstIndex()) {
                first++;
            }
            for (int next = first, to = 0; next < features.length && to < tile.size(); next++) {
                int from = firstAbove(index(next) - 1, tile, to);
                to = firstAbove(index(next), tile, from);
                if (from < to) {
                    runs.add(new Run(next + 1, tile, from, to));
                }
            }
        }
        return runs;
    }

    /** Returns the index by which rows name one of the features. */
    private int index(int number) {
        return features[number] + columns.indexBase();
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

    private static Tile ones(int rows) {
        Tile ones = new Tile(0, new int[rows], new double[rows]);
        for (int row = 0; row < rows; row++) {
            ones.cells()[row] = row;
            ones.values()[row] = 1;
        }
        return ones;
    }

    private static void count(Run run, int[] starts) {
        for (int i = run.from; i < run.to; i++) {
            starts[run.tile.row(i) + 1]++;
        }
    }

    private static void copy(Run run, SparseRows rows, int[] next) {
        for (int i = run.from; i < run.to; i++) {
            int at = next[run.tile.row(i)]++;
            rows.variables[at] = run.variable;
            rows.values[at] = run.tile.value(i);
        }
    }

    private void addProducts(Tile tile, double[] high, double[] low) {
        for (int i = 0; i < tile.size(); i++) {
            int row = tile.row(i);
            double weight = model[tile.index(i) - columns.indexBase()];
            double product = weight * tile.value(i);
            double sum = high[row] + product;
            low[row] += Math.fma(weight, tile.value(i), -product) + DoubleDouble.roundingOfSum(high[row], product, sum);
            high[row] = sum;
        }
    }
}
