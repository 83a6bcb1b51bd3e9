package org.atoll.trainer.passes;

import java.util.Arrays;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.model.Softmax;

/**
 * The terms of rows that have a score for each class. A probability near 1 has lost its distance from 1 to rounding, so
 * that distance is always taken as the sum of the others.
 *
 * @param actual each row's class
 * @param likeliest each row's class of the highest probability
 */
record SoftmaxTerms(
        int classes, double[] losses, double[] weights, double[] probabilities, int[] actual, int[] likeliest)
        implements Terms {
    /** Takes the scores and what rounding left out of them, and reuses the first array. */
    static SoftmaxTerms of(RowLoss.Multinomial loss, Block block, double[] scores, double[] remainders) {
        int rows = block.rows();
        int classes = loss.outputs();
        SoftmaxTerms terms =
                new SoftmaxTerms(classes, new double[rows], new double[rows], scores, new int[rows], new int[rows]);
        for (int row = 0; row < rows; row++) {
            int first = row * classes;
            terms.weights[row] = loss.weight() * block.weight(row);
            if (terms.weights[row] > 0) {
                terms.actual[row] = Arrays.binarySearch(loss.labels(), block.labels()[row]);
                terms.subtract(first + Softmax.largest(scores, first, classes), row, scores, remainders);
                terms.likeliest[row] = Softmax.largest(scores, first, classes);
                terms.losses[row] = terms.weights[row] * Softmax.normalise(scores, first, classes, terms.actual[row]);
            } else {
                Arrays.fill(scores, first, first + classes, 0);
            }
        }
        return terms;
    }

    @Override
    public double[] slopeBounds() {
        double[] bounds = new double[losses.length];
        Arrays.setAll(bounds, row -> weights[row] * others(row, actual[row]));
        return bounds;
    }

    @Override
    public double[] curvatureBounds() {
        double[] bounds = new double[losses.length];
        Arrays.setAll(bounds, row -> weights[row] * others(row, likeliest[row]));
        return bounds;
    }

    @Override
    public double[] slopes(double factor, Scratch scratch) {
        double[] slopes = scratch.of(probabilities.length);
        for (int row = 0; row < losses.length; row++) {
            double scale = weights[row] * factor;
            for (int i = row * classes; i < (row + 1) * classes; i++) {
                slopes[i] = probabilities[i] * scale;
            }
            slopes[row * classes + actual[row]] = -others(row, actual[row]) * scale;
        }
        return slopes;
    }

    @Override
    public double[] curvatures(double factor, Scratch scratch) {
        double[] curvatures = scratch.of(probabilities.length);
        for (int row = 0; row < losses.length; row++) {
            double scale = weights[row] * factor;
            for (int i = row * classes; i < (row + 1) * classes; i++) {
                curvatures[i] = probabilities[i] * (1 - probabilities[i]) * scale;
            }
            int top = row * classes + likeliest[row];
            curvatures[top] = probabilities[top] * others(row, likeliest[row]) * scale;
        }
        return curvatures;
    }

    /** The derivatives are a sum over the pairs of classes, each along the first score less the second. */
    @Override
    public ScalarTerms pair(int first, int second) {
        ScalarTerms pair = new ScalarTerms(losses, new double[losses.length], new double[losses.length]);
        for (int row = 0; row < losses.length; row++) {
            double ofFirst = probabilities[row * classes + first];
            double ofSecond = probabilities[row * classes + second];
            pair.slopes()[row] =
                    weights[row] * (actual[row] == second ? ofFirst : actual[row] == first ? -ofSecond : 0);
            pair.curvatures()[row] = weights[row] * ofFirst * ofSecond;
        }
        return pair;
    }

    @Override
    public int multiply(double[] moves, double[] remainders, double factor) {
        int far = 0;
        for (int row = 0; row < losses.length; row++) {
            int first = row * classes;
            subtract(first + likeliest[row], row, moves, remainders);
            double mean = 0;
            for (int i = first; i < first + classes; i++) {
                mean += probabilities[i] * moves[i];
            }
            double scale = weights[row] * factor;
            boolean isFar = false;
            for (int i = first; i < first + classes; i++) {
                isFar |= moves[i] - mean < -FAR && probabilities[i] > 0;
                moves[i] = probabilities[i] * (moves[i] - mean) * scale;
            }
            far += isFar ? 1 : 0;
        }
        return far;
    }

    /** Subtracts one of a row's values from all of them. Only their differences matter, which may be far smaller. */
    private void subtract(int reference, int row, double[] values, double[] remainders) {
        double value = values[reference];
        for (int i = row * classes; i < (row + 1) * classes; i++) {
            values[i] = values[i] - value + (remainders.length == 0 ? 0 : remainders[i] - remainders[reference]);
        }
    }

    private double others(int row, int excepted) {
        double sum = 0;
        for (int k = 0; k < classes; k++) {
            sum += k == excepted ? 0 : probabilities[row * classes + k];
        }
        return sum;
    }
}
