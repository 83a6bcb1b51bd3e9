package org.atoll.trainer.passes;

/**
 * For each row of a block, its weighted loss and that loss's derivatives with respect to the row's scores. Where an
 * array has a value for each score, those of a row lie side by side.
 */
sealed interface Terms permits ScalarTerms, SoftmaxTerms {
    /**
     * A row has moved far if its curvature predicts that its slope goes more than this share of the way to the end of
     * its range. Short of that, the curvature stays above half of what it was.
     */
    double FAR = 0.5;

    double[] losses();

    /** Returns for each row a number whose size bounds its slopes. */
    double[] slopeBounds();

    /** Returns for each row a bound on its curvatures. */
    double[] curvatureBounds();

    /** Returns each score's slope times a factor. */
    double[] slopes(double factor, Scratch scratch);

    /** Returns each score's curvature times a factor. */
    double[] curvatures(double factor, Scratch scratch);

    /** Returns the part of the derivatives that two classes have, or all of them if there is one score. */
    ScalarTerms pair(int first, int second);

    /**
     * Turns moves of the scores into the changes of the slopes that the curvatures predict, times a factor.
     *
     * @param remainders what rounding left out of the moves; empty for nothing
     * @return how many rows have moved {@link #FAR}
     */
    int multiply(double[] moves, double[] remainders, double factor);
}
