package org.atoll.trainer.passes;

import java.util.Arrays;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Tile;

/**
 * The features of the whole input. A model is an array of a weight for each, and then the intercept.
 *
 * @param indexBase the index by which rows name the first feature
 * @param exponents for each feature, a power of two that the size of its values stays below
 * @param longestRow in non-zeros
 */
public record Columns(long rows, int longestRow, int indexBase, short[] exponents) {
    /** With exponents within this size, squares and their sums stay well inside a double's range. */
    public static final int EXPONENT_LIMIT = 400;

    public int width() {
        return exponents.length;
    }

    /** Returns a bound on the size of a feature's values. */
    public double bound(int feature) {
        return powerOfTwo(exponents[feature]);
    }

    /** Returns what brings a feature's values within (-1, 1), exactly. */
    double scale(int feature) {
        return powerOfTwo(-exponents[feature]);
    }

    /** Returns a bound on the size of every row's score. Of the two, the second is far tighter on sparse data. */
    public double scoreBound(double[] model) {
        double sum = 0;
        double largest = 0;
        for (int feature = 0; feature < width(); feature++) {
            double term = Math.abs(model[feature]) * bound(feature);
            sum += term;
            largest = term > largest ? term : largest;
        }
        return Math.min(sum, longestRow * largest) + Math.abs(model[width()]);
    }

    double[] scores(Block block, double[] model) {
        double[] scores = new double[block.rows()];
        Arrays.fill(scores, model[width()]);
        for (Tile tile : block.tiles()) {
            if (tile.isOneColumn()) {
                addProducts(tile, model[tile.firstIndex() - indexBase], scores);
            } else {
                addProducts(tile, model, scores);
            }
        }
        return scores;
    }

    /**
     * Returns each row's scores, side by side, in the spare array if that is long enough. A feature that is not among
     * these counts as zero.
     */
    double[] classScores(Block block, double[] model, int classes, double[] spare) {
        double[] scores = spare.length >= block.rows() * classes ? spare : new double[block.rows() * classes];
        for (int row = 0; row < block.rows(); row++) {
            System.arraycopy(model, width() * classes, scores, row * classes, classes);
        }
        for (Tile tile : block.tiles()) {
            addProducts(tile, model, classes, scores);
        }
        return scores;
    }

    private void addProducts(Tile tile, double[] model, int classes, double[] scores) {
        for (int i = 0; i < tile.size(); i++) {
            int feature = tile.index(i) - indexBase;
            if (feature >= 0 && feature < width()) {
                int from = feature * classes;
                int to = tile.row(i) * classes;
                double value = tile.value(i);
                for (int k = 0; k < classes; k++) {
                    scores[to + k] += model[from + k] * value;
                }
            }
        }
    }

    /**
     * Adds each value, times its column's {@link #scale} and its row's factor, to its feature's sum. Nothing is checked
     * here: no term is larger than its factor, and a row has at most one for each sum.
     *
     * @param factors within the bound of the sums
     * @param units those of {@link FixedPoint#sums}
     */
    void addTerms(Block block, double[] factors, long[] units) {
        for (Tile tile : block.tiles()) {
            if (tile.isOneColumn()) {
                int feature = tile.firstIndex() - indexBase;
                units[feature] += sumOfTerms(tile, factors, scale(feature));
            } else {
                addTerms(tile, factors, units);
            }
        }
    }

    private void addTerms(Tile tile, double[] factors, long[] units) {
        for (int i = 0; i < tile.size(); i++) {
            int feature = tile.index(i) - indexBase;
            units[feature] += (long) (factors[tile.row(i)] * (tile.value(i) * scale(feature)));
        }
    }

    private static long sumOfTerms(Tile column, double[] factors, double scale) {
        long sum = 0;
        for (int i = 0; i < column.size(); i++) {
            sum += (long) (factors[column.row(i)] * (column.value(i) * scale));
        }
        return sum;
    }

    private static void addProducts(Tile column, double weight, double[] scores) {
        for (int i = 0; i < column.size(); i++) {
            scores[column.row(i)] += weight * column.value(i);
        }
    }

    private void addProducts(Tile tile, double[] model, double[] scores) {
        for (int i = 0; i < tile.size(); i++) {
            scores[tile.row(i)] += model[tile.index(i) - indexBase] * tile.value(i);
        }
    }

    private static double powerOfTwo(int exponent) {
        return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52);
    }
}
