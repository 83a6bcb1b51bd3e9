package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Optional;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.LogOffsetsQuery;
import org.atoll.trainer.solver.Objective;

/** Looks for an exposure that was given as the offset of a log link, in place of its logarithm. */
final class OffsetCheck {
    /** The logarithms must lower the loss of an intercept alone by this share, and by that of so many rows. */
    private static final double CLEAR_SHARE = 0.01;

    private static final double CLEAR_ROWS = 25;

    private OffsetCheck() {}

    /** Takes one pass if some offset has no logarithm, and otherwise about a dozen. */
    static Optional<String> warning(Problem problem, Data data) throws IOException, InterruptedException {
        Objective withLogarithms = withIntercept(problem, query -> data.ask(new LogOffsetsQuery(query)));
        if (withLogarithms.at(new double[withLogarithms.length()]).isEmpty()) {
            return Optional.empty();
        }
        double share =
                Math.max(CLEAR_SHARE, CLEAR_ROWS / (double) problem.columns().rows());
        double given = withIntercept(problem, data).origin().objective();
        return given > withLogarithms.origin().objective() * (1 + share)
                ? Optional.of("The --offset looks like an exposure: it is always above 0, and its logarithm fits the"
                        + " labels better than it does. The offset is added to the logarithm of the mean, so give a"
                        + " column that holds the logarithm of the exposure.")
                : Optional.empty();
    }

    private static Objective withIntercept(Problem problem, Data data) {
        return new Objective(data, problem.columns(), problem.loss(), true);
    }
}
