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

    /**
     * How it was trained.
     *
     * @param loss a value of {@code --loss}; empty if the file does not say
     * @param label the column; empty, as is the id's, if there was none
     */
    public record Origin(String loss, double lambda, double l1, String label, String id) {
        static final Origin UNKNOWN = new Origin("", 0, 0, "", "");
    }

    /** Returns how many scores a row gets. */
    public int outputs() {
        return classes.size() > 2 ? classes.size() : 1;
    }

    public FittedModel withFeatures(Features others) {
        return new FittedModel(solver, classes, others, weights, intercepts, origin);
    }

    /** Adds up in LIBLINEAR's order, so that the two agree even on a score that is all but zero. */
    public double[] scores(SparseRow row) {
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
        return scores;
    }

    /** Returns the predicted class, or a regression's value as text. */
    public String label(double[] scores) {
        if (classes.isEmpty()) {
            return Numbers.text(scores[0]);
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
