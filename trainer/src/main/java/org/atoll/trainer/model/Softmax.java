package org.atoll.trainer.model;

/** The softmax function and its loss, without overflow, and with the same bits on every run. */
public final class Softmax {
    private Softmax() {}

    /** Returns the place, among so many scores from an index on, of the first that is largest. */
    public static int largest(double[] scores, int from, int count) {
        int best = 0;
        for (int k = 1; k < count; k++) {
            best = scores[from + k] > scores[from + best] ? k : best;
        }
        return best;
    }

    /** Turns those scores into probabilities, and returns the negated logarithm of the actual class's. */
    public static double normalise(double[] scores, int from, int count, int actual) {
        int best = largest(scores, from, count);
        double top = scores[from + best];
        double margin = top - scores[from + actual];
        double others = 0;
        for (int k = 0; k < count; k++) {
            scores[from + k] = StrictMath.exp(scores[from + k] - top);
            others += k == best ? 0 : scores[from + k];
        }
        double share = 1 / (1 + others);
        for (int k = 0; k < count; k++) {
            scores[from + k] *= share;
        }
        return margin + StrictMath.log1p(others);
    }
}
