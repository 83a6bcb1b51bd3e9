package org.atoll.trainer.training;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;

/** Training under way. Written out and read back after any step, it goes on exactly as it would have. */
public interface Fit {
    /** Makes one update if it can, and tells whether it did. */
    boolean step() throws IOException, InterruptedException;

    /** Returns why {@link #step} makes no more updates; nothing while it may. */
    Optional<Training.Ending> ending();

    /** Tells whether it has ended with a model that is not even shown to be within a thousandth of the optimum. */
    boolean mayBeFar();

    /** Tells whether that is a failure. A limit on iterations that the user chose may cut a fit short anywhere. */
    default boolean hasFailed(boolean usersLimit) {
        return mayBeFar() && !(usersLimit && ending().orElseThrow() == Training.Ending.OUT_OF_ITERATIONS);
    }

    /** Returns what to tell the user, if training has ended without converging. */
    Optional<String> warning();

    int iteration();

    double objective();

    /** Returns the scaled norm of the gradient, relative to that at zero weights. */
    double gradientRatio();

    /** Returns for each feature, and then for the intercept, a weight for each of the problem's scores. */
    double[] vector();

    void writeTo(DataOutput out) throws IOException;

    /** Returns about how much {@link #writeTo} would write. */
    long stateBytes();
}
