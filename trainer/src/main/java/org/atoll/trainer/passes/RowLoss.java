package org.atoll.trainer.passes;

import org.atoll.trainer.model.Logistic;

/** A {@link Loss} fitted to the data's labels. Each bound holds for every row whose score is within a given size. */
public sealed interface RowLoss {
    double value(double label, double score);

    /** Returns the first derivative with respect to the score. */
    double slope(double label, double score);

    /** Returns the second derivative at a score of zero. */
    double curvature(double label);

    double valueBound(double scoreBound);

    double slopeBound(double scoreBound);

    double curvatureBound();

    /** Returns the factor by which the loss of a row with this label is multiplied. */
    default double weightOf(double label) {
        return curvature(label) * (this instanceof Squared ? 0.5 : 4);
    }

    /** The logistic loss, with a weight for the rows of each class. */
    record Classifying(double positiveLabel, double positiveWeight, double negativeWeight) implements RowLoss {
        @Override
        public double value(double label, double score) {
            return value(label, score, Logistic.lesserOdds(score));
        }

        double value(double label, double score, double odds) {
            return weight(label) * Logistic.loss(sign(label) * score, odds);
        }

        @Override
        public double slope(double label, double score) {
            return slope(label, score, Logistic.lesserOdds(score));
        }

        double slope(double label, double score, double odds) {
            return -sign(label) * weight(label) * Logistic.probability(-sign(label) * score, odds);
        }

        @Override
        public double curvature(double label) {
            return weight(label) / 4;
        }

        @Override
        public double valueBound(double scoreBound) {
            return slopeBound(scoreBound) * (scoreBound + 1);
        }

        @Override
        public double slopeBound(double scoreBound) {
            return Math.max(positiveWeight, negativeWeight);
        }

        @Override
        public double curvatureBound() {
            return slopeBound(0) / 4;
        }

        private double sign(double label) {
            return label == positiveLabel ? 1 : -1;
        }

        private double weight(double label) {
            return label == positiveLabel ? positiveWeight : negativeWeight;
        }
    }

    /** The squared error, for labels no larger in size than the one given, with a weight for every row. */
    record Squared(double largestLabel, double weight) implements RowLoss {
        @Override
        public double value(double label, double score) {
            return weight * ((score - label) * (score - label));
        }

        @Override
        public double slope(double label, double score) {
            return 2 * weight * (score - label);
        }

        @Override
        public double curvature(double label) {
            return 2 * weight;
        }

        @Override
        public double valueBound(double scoreBound) {
            return value(-largestLabel, scoreBound);
        }

        @Override
        public double slopeBound(double scoreBound) {
            return slope(-largestLabel, scoreBound);
        }

        @Override
        public double curvatureBound() {
            return 2 * weight;
        }
    }
}
