package org.atoll.trainer.model;

/** The logistic function and its loss, without overflow, and with the same bits on every run. */
public final class Logistic {
    private Logistic() {}

    /** Returns {@code 1 / (1 + exp(-score))}. */
    public static double probability(double score) {
        return probability(score, lesserOdds(score));
    }

    /** Returns the same, given the score's {@link #lesserOdds}. */
    public static double probability(double score, double odds) {
        return (score >= 0 ? 1 : odds) / (1 + odds);
    }

    /** Returns {@code log(1 + exp(-margin))}. */
    public static double loss(double margin) {
        return loss(margin, lesserOdds(margin));
    }

    /** Returns the same, given the margin's {@link #lesserOdds}. */
    public static double loss(double margin, double odds) {
        return Math.max(-margin, 0) + StrictMath.log1p(odds);
    }

    /** Returns {@code exp(-|score|)}, the odds of the less likely class, which the loss and its derivatives share. */
    public static double lesserOdds(double score) {
        return StrictMath.exp(-Math.abs(score));
    }
}
