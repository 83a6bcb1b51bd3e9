package org.atoll.trainer.solver;

import org.atoll.trainer.passes.MomentsQuery;

/**
 * The loss's curvature along each weight alone, by the weight's place in a model. These are the moments of its feature,
 * with each row weighted by its curvature.
 */
public final class Curvatures {
    /** Rounding hides a variance below this share of the mean square, so that is the least that a feature is given. */
    private static final double LEAST_VARIANCE = 0x1p-26;

    private final double[] means;
    private final double[] diagonal;
    private final int outputs;

    /** Reuses the answer's arrays. */
    Curvatures(MomentsQuery.Answer moments, int outputs) {
        this.outputs = outputs;
        means = moments.first();
        diagonal = moments.second();
        for (int i = 0; i < means.length; i++) {
            means[i] = means[i] == 0 ? 0 : means[i] / mass(i);
        }
    }

    /** Returns the entry on the Hessian's diagonal. */
    public double diagonal(int weight) {
        return diagonal[weight];
    }

    /** Returns what is left of that if the intercept follows the weight. Rounding may leave it below zero. */
    public double centred(int weight) {
        return diagonal[weight] - means[weight] * means[weight] * mass(weight);
    }

    /** Returns the same, but never less than rounding may hide. */
    double variance(int weight) {
        return Math.max(centred(weight), LEAST_VARIANCE * diagonal[weight]);
    }

    double mean(int weight) {
        return means[weight];
    }

    /** Returns the curvature along the intercept of the same score. */
    double mass(int weight) {
        return diagonal[diagonal.length - outputs + (outputs == 1 ? 0 : weight % outputs)];
    }
}
