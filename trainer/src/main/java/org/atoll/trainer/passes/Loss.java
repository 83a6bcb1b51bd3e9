package org.atoll.trainer.passes;

import java.util.Arrays;
import org.atoll.tasks.BadInputException;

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

    @Override
    public String toString() {
        return option;
    }
}
