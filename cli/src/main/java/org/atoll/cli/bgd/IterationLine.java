package org.atoll.cli.bgd;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the master prints after an iteration. Only a search has a stage. */
record IterationLine(
        int iteration,
        double objective,
        double gradientRatio,
        @Nullable Stage stage) {
    /** The series of {@link #gradientRatio}. */
    static final String GRADIENT = "gradient";

    @Override
    public String toString() {
        return String.format(
                        Locale.ROOT,
                        "iteration %4d  objective %.12g  gradient %.1e",
                        iteration,
                        objective,
                        gradientRatio)
                + (stage == null ? "" : "  " + stage);
    }
}
