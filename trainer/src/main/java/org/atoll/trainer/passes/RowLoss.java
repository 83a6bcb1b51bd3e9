package org.atoll.trainer.passes;

import java.util.Arrays;
import org.atoll.trainer.model.Logistic;
import org.jspecify.annotations.Nullable;

/** A {@link Loss} fitted to the data's labels. */
public sealed interface RowLoss {
    /** Returns the factor by which the loss of a row with this label is multiplied. */
    double weightOf(double label);

    /** Returns how many scores a row gets. */
    default int outputs() {
        return 1;
    }

    /** Returns the mean loss that rounding alone may leave of an exact fit. */
    default double ofExactFit() {
        return 0;
    }

    /** A loss, and its first and second derivatives with respect to the score. */
    record Derivatives(double value, double slope, double curvature) {}

    /**
     * A loss of one score. It is convex, and its third derivative is never larger in size than its second, which the
     * duality gap relies on.
     */
    sealed interface Scalar extends RowLoss {
        /** Returns a score that fits a label well. It is subtracted before the score is rounded, as the two cancel. */
        double anchor(double label);

        /** Takes the score less the label's {@link #anchor}, and leaves out {@link #weightOf}. */
        Derivatives at(double label, double excess);
    }

    /** The logistic loss, with a weight for the rows of each class. */
    record Binomial(double positiveLabel, double positiveWeight, double negativeWeight) implements Scalar {
        @Override
        public double weightOf(double label) {
            return label == positiveLabel ? positiveWeight : negativeWeight;
        }

        @Override
        public double anchor(double label) {
            return 0;
        }

        @Override
        public Derivatives at(double label, double score) {
            double sign = label == positiveLabel ? 1 : -1;
            double odds = Logistic.lesserOdds(score);
            return new Derivatives(
                    Logistic.loss(sign * score, odds),
                    -sign * Logistic.probability(-sign * score, odds),
                    odds / ((1 + odds) * (1 + odds)));
        }
    }

    /** The squared error, for labels no larger in size than the one given, with a weight for every row. */
    record Squared(double largestLabel, double weight) implements Scalar {
        @Override
        public double weightOf(double label) {
            return weight;
        }

        @Override
        public double anchor(double label) {
            return label;
        }

        @Override
        public double ofExactFit() {
            return 0x1p-100 * largestLabel * largestLabel;
        }

        @Override
        public Derivatives at(double label, double error) {
            return new Derivatives(error * error, 2 * error, 2);
        }
    }

    /**
     * Half the unit deviance of Tweedie's family, whose mean is e to the score.
     *
     * @param power from 1, which is Poisson's distribution, to 2, which is the gamma distribution
     */
    record Tweedie(double power, double largestLabel, double weight) implements Scalar {
        @Override
        public double weightOf(double label) {
            return weight;
        }

        @Override
        public double anchor(double label) {
            return label == 0 ? 0 : StrictMath.log(label);
        }

        /** A score of up to 64 is rounded by up to 2⁻⁴⁷, which is then the mean's relative error. */
        @Override
        public double ofExactFit() {
            return 0x1p-92 * StrictMath.pow(largestLabel, 2 - power);
        }

        /** Written in the logarithm of mean over label, the terms that grow with the label cancel exactly. */
        @Override
        public Derivatives at(double label, double excess) {
            double up = 2 - power;
            double down = 1 - power;
            if (label == 0) {
                double slope = StrictMath.exp(up * excess);
                return new Derivatives(slope / up, slope, up * slope);
            }
            double size = StrictMath.pow(label, up);
            double rising = up == 0 ? 0 : StrictMath.expm1(up * excess);
            double falling = down == 0 ? 0 : StrictMath.expm1(down * excess);
            return new Derivatives(
                    size * Math.max(0, (up == 0 ? excess : rising / up) - (down == 0 ? excess : falling / down)),
                    size * (rising - falling),
                    size * (up * exp(up * excess, rising) - down * exp(down * excess, falling)));
        }

        /** Returns the intercept that is best alone, from the mean slope and curvature at an intercept of zero. */
        public double bestIntercept(double slope, double curvature) {
            double ofMeans = curvature + (power - 1) * slope;
            return StrictMath.log((ofMeans - slope) / ofMeans);
        }

        /** Adding 1 to {@code expm1} is cheaper, but loses a small result. */
        private static double exp(double exponent, double lessOne) {
            return lessOne > -0.5 ? 1 + lessOne : StrictMath.exp(exponent);
        }
    }

    /**
     * The softmax loss, with a weight for every row.
     *
     * @param labels of the classes, in ascending order
     */
    record Multinomial(double[] labels, double weight) implements RowLoss {
        @Override
        public double weightOf(double label) {
            return weight;
        }

        @Override
        public int outputs() {
            return labels.length;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Multinomial that && weight == that.weight && Arrays.equals(labels, that.labels);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(labels);
        }
    }
}
