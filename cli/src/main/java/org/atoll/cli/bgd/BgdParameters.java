package org.atoll.cli.bgd;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.trainer.training.Settings;

/** The named parameters that only {@code bgd} has. */
final class BgdParameters {
    static final String DEFAULT_LOSS = "logLoss";
    static final String DEFAULT_POWER = "1.5";
    static final String DEFAULT_LAMBDA = "1e-4";
    static final String AUTO = "auto";
    static final String DEFAULT_OPTIMIZER = "newton";
    static final String DEFAULT_ITERATIONS = "1000";
    static final String DEFAULT_EPS = "" + Settings.DEFAULT_EPS;

    private BgdParameters() {}

    @NamedParameter(doc = "The loss, as --loss names it.", default_value = DEFAULT_LOSS)
    static final class LossName implements Name<String> {}

    @NamedParameter(doc = "The power of the loss tweedie.", default_value = DEFAULT_POWER)
    static final class Power implements Name<Double> {}

    @NamedParameter(doc = "The weights of the L2 penalty, with commas, or auto.", default_value = DEFAULT_LAMBDA)
    static final class Lambda implements Name<String> {}

    @NamedParameter(doc = "The weights of the L1 penalty, with commas.", default_value = "0")
    static final class L1 implements Name<String> {}

    @NamedParameter(doc = "The folds over which penalties are compared; 0 for none.", default_value = "0")
    static final class Folds implements Name<Integer> {}

    @NamedParameter(doc = "The share of the rows that is held out; 0 for none.", default_value = "0")
    static final class Holdout implements Name<Double> {}

    @NamedParameter(doc = "The first of the inputs that are held out; 0 for none.", default_value = "0")
    static final class FirstValidationInput implements Name<Integer> {}

    @NamedParameter(doc = "The options for a table; empty for LIBSVM text.", default_value = "")
    static final class TableSpec implements Name<String> {}

    @NamedParameter(doc = "The model to start from; empty for zeros.", default_value = "")
    static final class InitialModel implements Name<String> {}

    @NamedParameter(doc = "Whether the model has an intercept.", default_value = "false")
    static final class Intercept implements Name<Boolean> {}

    @NamedParameter(doc = "The optimiser: newton or gd.", default_value = DEFAULT_OPTIMIZER)
    static final class OptimizerName implements Name<String> {}

    @NamedParameter(doc = "The most updates of the model.", default_value = DEFAULT_ITERATIONS)
    static final class Iterations implements Name<Integer> {}

    @NamedParameter(doc = "Whether the user has chosen that limit.", default_value = "false")
    static final class UsersLimit implements Name<Boolean> {}

    @NamedParameter(doc = "Whether no command waits to judge the result.", default_value = "false")
    static final class Detached implements Name<Boolean> {}

    @NamedParameter(doc = "The relative duality gap at which training may stop.", default_value = DEFAULT_EPS)
    static final class Eps implements Name<Double> {}

    @NamedParameter(doc = "The index of the first feature; -1 leaves it to the data.", default_value = "-1")
    static final class IndexBase implements Name<Integer> {}

    @NamedParameter(doc = "Where the master writes the model; empty for nowhere.", default_value = "")
    static final class ModelPath implements Name<String> {}

    @NamedParameter(doc = "What the test rows need of the model; empty without any.", default_value = "")
    static final class TestNeeds implements Name<String> {}

    @NamedParameter(doc = "The copies of the test tables, in their order; empty without any.", default_value = "")
    static final class TestTables implements Name<String> {}
}
