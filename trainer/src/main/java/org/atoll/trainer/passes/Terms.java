package org.atoll.trainer.passes;

import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.model.Logistic;

/** For each row of a block, its loss, and that loss's first and second derivatives with respect to the score. */
record Terms(double[] losses, double[] slopes, double[] curvatures) {
    /** Takes the block's labels, or those that stand for them. */
    static Terms of(RowLoss loss, Block block, double[] labels, double[] scores) {
        Terms terms = new Terms(new double[labels.length], new double[labels.length], new double[labels.length]);
        for (int row = 0; row < labels.length; row++) {
            double weight = block.weight(row);
            if (weight > 0) {
                terms.set(row, loss, labels[row], scores[row]);
                terms.losses[row] *= weight;
                terms.slopes[row] *= weight;
                terms.curvatures[row] *= weight;
            }
        }
        return terms;
    }

    private void set(int row, RowLoss loss, double label, double score) {
        if (loss instanceof RowLoss.Classifying logistic) {
            double odds = Logistic.lesserOdds(score);
            losses[row] = logistic.value(label, score, odds);
            slopes[row] = logistic.slope(label, score, odds);
            curvatures[row] = logistic.curvature(label) * (4 * odds / ((1 + odds) * (1 + odds)));
        } else {
            losses[row] = loss.value(label, score);
            slopes[row] = loss.slope(label, score);
            curvatures[row] = loss.curvature(label);
        }
    }
}
