package org.atoll.trainer.model;

import java.util.Arrays;
import java.util.List;

/**
 * All that a model's file holds, in either format. Programs use a {@code Model}.
 *
 * @param classes none for a regression; of two, a score above zero means the second
 * @param weights for each feature, one for each {@linkplain #outputs score}
 * @param intercepts one for each score, or none
 */
public record FittedModel(
        Solver solver,
        List<String> classes,
        Features features,
        double[] weights,
        double[] intercepts,
        FittedModel.Origin origin) {
    /** The most classes that a model can have. */
    public static final int MAX_CLASSES = 10_000;

    static final String SOFTMAX = "softmax";
    static final String TWEEDIE = "tweedie";

    /**
     * How it was trained.
     *
     * @param loss a value of {@code --loss}; empty if the file does not say
     * @param power that of the {@link Family}; 0 unless the score is the logarithm of a mean
     * @param label the column; empty, as are the id's and the offset's, if there was none
     */
    public record Origin(String loss, double lambda, double l1, double power, String label, String id, String offset) {
        static final Origin UNKNOWN = new Origin("", 0, 0, 0, "", "", "");

        /** Tells whether a file that says so is of a regression with a log link. */
        boolean isOfLogLink() {
            return switch (loss) {
                case "poisson" -> power == 1;
                case "gamma" -> power == 2;
                case TWEEDIE -> Family.isLogLinkPower(power);
                default -> false;
            };
        }
    }

    /** Returns how many scores a row gets. */
    public int outputs() {
        return classes.size() > 2 ? classes.size() : 1;
    }

    /** Returns a regression's family. Any other model gets one with no log link. */
    public Family family() {
        return new Family(origin.loss, origin.power);
    }

    public FittedModel withFeatures(Features others) {
        return new FittedModel(solver, classes, others, weights, intercepts, origin);
    }

    /** Adds up in LIBLINEAR's order, so that the two agree even on a score that is all but zero. */
    public double[] scores(SparseRow row, double offset) {
        double[] scores = new double[outputs()];
        for (int i = 0; i < row.size(); i++) {
            int first = row.features()[i] * scores.length;
            for (int k = 0; k < scores.length; k++) {
                scores[k] += weights[first + k] * row.values()[i];
            }
        }
        for (int k = 0; k < intercepts.length; k++) {
            scores[k] += intercepts[k];
        }
        scores[0] += offset;
        return scores;
    }

    /** Tells whether a score, or the mean that it stands for, is not finite. */
    public boolean overflows(double[] scores) {
        for (double score : scores) {
            if (!Double.isFinite(score)) {
                return true;
            }
        }
        return Double.isInfinite(family().mean(scores[0]));
    }

    /** Returns the predicted class, or a regression's mean as text. */
    public String label(double[] scores) {
        if (classes.isEmpty()) {
            return Numbers.text(family().mean(scores[0]));
        }
        return classes.get(scores.length == 1 ? (scores[0] > 0 ? 1 : 0) : Softmax.largest(scores, 0, scores.length));
    }

    /** Returns a logistic model's probability of each class. Those of one against the rest are scaled to add to 1. */
    public double[] probabilities(double[] scores) {
        if (scores.length == 1) {
            return new double[] {Logistic.probability(-scores[0]), Logistic.probability(scores[0])};
        }
        double[] probabilities = logits(scores);
        Softmax.normalise(probabilities, 0, probabilities.length, 0);
        return probabilities;
    }

    /** Returns the negated logarithm of a logistic model's probability of a class. */
    double logLoss(double[] scores, int actual) {
        return scores.length == 1
                ? Logistic.loss(actual == 1 ? scores[0] : -scores[0])
                : Softmax.normalise(logits(scores), 0, scores.length, actual);
    }

    private double[] logits(double[] scores) {
        return origin.loss.equals(SOFTMAX)
                ? scores.clone()
                : Arrays.stream(scores).map(score -> -Logistic.loss(score)).toArray();
    }
}
