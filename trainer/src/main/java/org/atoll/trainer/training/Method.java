package org.atoll.trainer.training;

import java.util.Arrays;
import java.util.Locale;
import org.atoll.tasks.BadInputException;

/** The optimisers that a user can choose. */
public enum Method {
    LBFGS,
    GD;

    /** Returns the one that {@code --optimizer} names. */
    public static Method named(String option) {
        return Arrays.stream(values())
                .filter(method -> method.toString().equals(option))
                .findFirst()
                .orElseThrow(() -> new BadInputException("--optimizer must be lbfgs or gd, not '" + option + "'."));
    }

    /** Returns the most vectors that it remembers, for a model of this many features. */
    public int vectorsKept(long features) {
        return this == LBFGS ? 2 * History.length(features + 1) : 0;
    }

    Optimizer start(Objective objective) {
        return this == LBFGS ? new Lbfgs(objective) : new SteepestDescent(objective);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
