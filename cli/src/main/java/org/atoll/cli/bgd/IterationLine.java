package org.atoll.cli.bgd;

import java.util.Locale;

/** What the master prints after an iteration, and the progress bar that the client draws below it. */
record IterationLine(int iteration, double objective, double gradientRatio) {
    /** The series of {@link #gradientRatio}. */
    static final String GRADIENT = "gradient";

    private static final int BAR_WIDTH = 30;

    /**
     * Returns how far training has come, from 0 to 1: by iterations or by the gradient's digits, whichever is further.
     */
    static double progress(long iteration, double gradientRatio, int iterations, double eps) {
        double byGradient = Math.log(gradientRatio) / Math.log(eps);
        double byCount = (double) iteration / Math.max(1, iterations);
        return Math.min(1, byGradient > byCount ? byGradient : byCount);
    }

    static String bar(double progress) {
        int done = (int) (BAR_WIDTH * progress);
        return "[" + "#".repeat(done) + "-".repeat(BAR_WIDTH - done) + "] " + (int) (100 * progress) + "%";
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "iteration %4d  objective %.12g  gradient %.1e", iteration, objective, gradientRatio);
    }
}
