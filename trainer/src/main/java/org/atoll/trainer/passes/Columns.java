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

    /** Tells whether any row has a value of a feature. */
    public boolean occurs(int feature) {
        return exponents[feature] > -EXPONENT_LIMIT;
    }

    /** Bounds the sizes of a score's products, added up. Of the two bounds, the second is tighter on sparse data. */
    double productBound(double[] model, int outputs) {
        double sum = 0;
        double largest = 0;
        for (int feature = 0, i = 0; feature < width(); feature++) {
            for (int end = i + outputs; i < end; i++) {
                double term = Math.abs(model[i]) * bound(feature);
                sum += term;
                largest = term > largest ? term : largest;
            }
        }
        return Math.min(sum, longestRow * largest);
    }

    /** Returns each row's scores, side by side, without its offset. The rows must be among those of the input. */
    double[] scores(Block block, double[] model, int outputs, Scratch scratch) {
        if (outputs > 1) {
            return heldOutScores(block, model, outputs, scratch);
        }
        double[] scores = scratch.of(block.rows());
        Arrays.fill(scores, model[width()]);
        for (Tile tile : block.tiles()) {
            if (!tile.isOneColumn()) {
                addProducts(tile, model, scores);
            } else if (model[tile.firstIndex() - indexBase] != 0) {
                addProducts(tile, model[tile.firstIndex() - indexBase], scores);
            }
        }
        return scores;
    }

    /** Returns the same for any rows. A feature that is not among these counts as zero. */
    double[] heldOutScores(Block block, double[] model, int outputs, Scratch scratch) {
        double[] scores = scratch.of(block.rows() * outputs);
        for (int row = 0; row < block.rows(); row++) {
            System.arraycopy(model, width() * outputs, scores, row * outputs, outputs);
        }
        for (Tile tile : block.tiles()) {
            addProducts(tile, model, outputs, scores);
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
     * Adds each value, times its column's {@link #scale} and its row's factor, to its feature's sum, and each factor to
     * the intercept's. Nothing is checked here: no term is larger than its factor, and a row has at most one for each
     * sum.
     *
     * @param factors for each row and score, so scaled that their sum fits
     * @param units in the form of a model
     */
    void addTerms(Block block, double[] factors, int outputs, long[] units) {
        for (int k = 0; k < outputs; k++) {
            long sum = 0;
            for (int i = k; i < factors.length; i += outputs) {
                sum += (long) factors[i];
            }
            units[width() * outputs + k] += sum;
        }
        for (Tile tile : block.tiles()) {
            if (outputs > 1) {
                addTerms(tile, factors, outputs, units);
            } else if (tile.isOneColumn()) {
                int feature = tile.firstIndex() - indexBase;
                units[feature] += sumOfTerms(tile, factors, scale(feature));
            } else {
                addTerms(tile, factors, units);
            }
        }
    }

    /** Returns the means of what {@link #addTerms} has summed, given what its factors were scaled by. */
    double[] means(long[] units, int outputs, double scaling) {
        double unit = 1 / scaling / (double) rows;
        double[] means = new double[(width() + 1) * outputs];
        for (int feature = 0, i = 0; feature <= width(); feature++) {
            double bound = feature < width() ? bound(feature) : 1;
            for (int k = 0; k < outputs; k++, i++) {
                means[i] = (double) units[i] * unit * bound;
            }
        }
        return means;
    }

    private void addTerms(Tile tile, double[] factors, int outputs, long[] units) {
        for (int i = 0; i < tile.size(); i++) {
            int feature = tile.index(i) - indexBase;
            double value = tile.value(i) * scale(feature);
            int to = feature * outputs;
            int from = tile.row(i) * outputs;
            for (int k = 0; k < outputs; k++) {
                units[to + k] += (long) (factors[from + k] * value);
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
