package org.atoll.trainer.training;

import java.util.OptionalInt;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.passes.Loss;
import org.jspecify.annotations.Nullable;

/**
 * The options on which a model depends.
 *
 * @param iterations the most updates
 * @param eps the duality gap, as a share of the objective, at which training may stop
 * @param dimensions the model's number of features, if the data is not to decide
 * @param indexBase 0 or 1, if the data is not to decide
 * @param l1 the weight of the L1 penalty
 * @param power of the Tweedie distribution: 1 for Poisson, 2 for gamma, and 0 for a loss with no log link
 */
public record Settings(
        Loss loss,
        double lambda,
        boolean intercept,
        Method method,
        int iterations,
        double eps,
        OptionalInt dimensions,
        OptionalInt indexBase,
        double l1,
        double power) {
    /** The gap at which a fit has converged. */
    public static final double DEFAULT_EPS = 1e-6;

    public Settings {
        power = loss.power(power);
    }

    /** Returns null unless the labels are numbers. */
    public @Nullable Family family() {
        return loss.family(power);
    }

    Settings withPenalties(double otherLambda, double otherL1) {
        return new Settings(
                loss, otherLambda, intercept, method, iterations, eps, dimensions, indexBase, otherL1, power);
    }

    /** Returns those that fit only the intercepts, since their L1 penalty holds every weight at zero. */
    Settings constant() {
        return new Settings(loss, 1, true, Method.NEWTON, 100, DEFAULT_EPS, dimensions, indexBase, 1e100, power);
    }

    /** Returns those for rows whose features have been numbered from 0. */
    Settings withFeatures(int count) {
        return new Settings(
                loss, lambda, intercept, method, iterations, eps, OptionalInt.of(count), OptionalInt.of(0), l1, power);
    }

    /** Returns the indices that a row may have, when it is known whether they start at 0 or 1. */
    public IndexRange indices(int base) {
        IndexRange range = indexBase.orElse(0) == 0
                ? IndexRange.ANY
                : IndexRange.ANY.withoutZero("index 0 contradicts --index-base 1. Leave that option out");
        if (dimensions.isEmpty()) {
            return range;
        }
        int highest = dimensions.getAsInt() - 1 + base;
        return range.upTo(
                highest,
                index -> "the index is above " + highest + ", the highest that --dim "
                        + dimensions.getAsInt() + " allows" + (base == 0 ? " in zero-based data" : "")
                        + ". Raise --dim, or leave it out");
    }
}
