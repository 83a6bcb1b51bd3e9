package org.atoll.trainer.passes;

import org.atoll.trainer.libsvm.Block;

/** The terms of rows that have one score. */
record ScalarTerms(double[] losses, double[] slopes, double[] curvatures) implements Terms {
    /** Takes the scores and what rounding left out of them, and reuses both arrays. */
    static ScalarTerms of(RowLoss.Scalar loss, Block block, double[] scores, double[] remainders) {
        ScalarTerms terms = new ScalarTerms(new double[scores.length], scores, remainders);
        for (int row = 0; row < scores.length; row++) {
            double label = block.labels()[row];
            double weight = block.weight(row) * loss.weightOf(label);
            if (weight > 0) {
                RowLoss.Derivatives at = loss.at(label, scores[row] - loss.anchor(label) + remainders[row]);
                terms.set(row, weight * at.value(), weight * at.slope(), weight * at.curvature());
            } else {
                terms.set(row, 0, 0, 0);
            }
        }
        return terms;
    }

    private void set(int row, double loss, double slope, double curvature) {
        losses[row] = loss;
        slopes[row] = slope;
        curvatures[row] = curvature;
    }

    @Override
    public double[] slopeBounds() {
        return slopes;
    }

    @Override
    public double[] curvatureBounds() {
        return curvatures;
    }

    @Override
    public double[] slopes(double factor, Scratch scratch) {
        return scaled(slopes, factor, scratch);
    }

    @Override
    public double[] curvatures(double factor, Scratch scratch) {
        return scaled(curvatures, factor, scratch);
    }

    @Override
    public ScalarTerms pair(int first, int second) {
        return this;
    }

    @Override
    public int multiply(double[] moves, double[] remainders, double factor) {
        int far = 0;
        for (int row = 0; row < moves.length; row++) {
            double move = remainders.length == 0 ? moves[row] : moves[row] + remainders[row];
            boolean curved = curvatures[row] > 0;
            far += curved && Math.abs(move) > FAR ? 1 : 0;
            moves[row] = curved ? curvatures[row] * move * factor : 0;
        }
        return far;
    }

    private static double[] scaled(double[] values, double factor, Scratch scratch) {
        double[] scaled = scratch.of(values.length);
        for (int i = 0; i < values.length; i++) {
            scaled[i] = values[i] * factor;
        }
        return scaled;
    }
}
