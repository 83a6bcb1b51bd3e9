package org.atoll.trainer.model;

/** The values of a model file's {@code solver_type} that Atoll reads, as LIBLINEAR spells them. */
public enum Solver {
    L2R_LR,
    L2R_LR_DUAL,
    L1R_LR,
    L2R_L2LOSS_SVC,
    L2R_L2LOSS_SVC_DUAL,
    L2R_L1LOSS_SVC_DUAL,
    L1R_L2LOSS_SVC,
    MCSVM_CS,
    L2R_L2LOSS_SVR,
    L2R_L2LOSS_SVR_DUAL,
    L2R_L1LOSS_SVR_DUAL,
    /** Atoll's own, so that a reader which would take the score for the mean refuses the file. */
    TWEEDIE_LOG_LINK;

    /** Tells whether a score is a log of odds. */
    public boolean isLogistic() {
        return name().contains("_LR");
    }

    public boolean isRegression() {
        return name().contains("_SVR") || this == TWEEDIE_LOG_LINK;
    }

    /** Returns that of a regression with this power. */
    public static Solver ofRegression(double power) {
        return power == 0 ? L2R_L2LOSS_SVR : TWEEDIE_LOG_LINK;
    }

    /** Crammer and Singer's model has a weight for each class, and with two classes the first decides. */
    int weightsPerFeature() {
        return this == MCSVM_CS ? 2 : 1;
    }
}
