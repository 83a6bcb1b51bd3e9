package org.atoll.trainer.passes;

import java.util.Arrays;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.model.Family;
import org.jspecify.annotations.Nullable;

/** What a row costs, given its score. */
public enum Loss {
    LOGISTIC("logLoss"),
    WEIGHTED_LOGISTIC("weightedLogLoss"),
    SQUARED_ERROR("squaredError"),
    SOFTMAX("softmax"),
    POISSON("poisson"),
    GAMMA("gamma"),
    TWEEDIE("tweedie");

    private final String option;

    Loss(String option) {
        this.option = option;
    }

    /** Returns the loss that {@code --loss} names. */
    public static Loss named(String option) {
        return Arrays.stream(values())
                .filter(loss -> loss.option.equals(option))
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException("--loss must be logLoss, weightedLogLoss, softmax, squaredError,"
                                + " poisson, gamma or tweedie, not '" + option + "'."));
    }

    public boolean isLogistic() {
        return this == LOGISTIC || this == WEIGHTED_LOGISTIC;
    }

    /** Tells whether a label is a number, and no class. */
    public boolean isRegression() {
        return !isLogistic() && this != SOFTMAX;
    }

    /** Returns the power of its {@link Family}, given the one that Tweedie's has; 0 for a loss with no log link. */
    public double power(double ofTweedie) {
        return switch (this) {
            case POISSON -> 1;
            case GAMMA -> 2;
            case TWEEDIE -> ofTweedie;
            case LOGISTIC, WEIGHTED_LOGISTIC, SOFTMAX, SQUARED_ERROR -> 0;
        };
    }

    /** Returns null unless it is a regression. */
    public @Nullable Family family(double powerOfTweedie) {
        return isRegression() ? new Family(option, power(powerOfTweedie)) : null;
    }

    @Override
    public String toString() {
        return option;
    }
}
