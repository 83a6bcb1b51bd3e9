package org.atoll.cli.bgd;

/**
 * How far training has come. The master reports it, and the client draws the same from the job's events. Each fit of a
 * search has an equal share.
 */
final class TrainingProgress {
    private static final int BAR_WIDTH = 30;
    /** A small gradient does not yet show convergence, so only its end completes a fit. */
    private static final double UNFINISHED = 0.99;

    private final int iterations;
    private final double eps;
    private int fitNumber = 1;
    private int fitCount = 1;
    private boolean entering;
    private long firstIteration;
    private double ofFit;

    /** Takes the limits of one fit. */
    TrainingProgress(int iterations, double eps) {
        this.iterations = iterations;
        this.eps = eps;
    }

    /** Takes the fit that begins with the next iteration. */
    void enter(Stage stage) {
        fitNumber = stage.number();
        fitCount = stage.count();
        entering = true;
        ofFit = 0;
    }

    /** Measures the fit by its iterations or by its gradient's digits, whichever is further. */
    void advance(long iteration, double gradientRatio) {
        firstIteration = entering ? iteration : firstIteration;
        entering = false;
        double byGradient = Math.log(gradientRatio) / Math.log(eps);
        double byCount = (double) (iteration - firstIteration) / Math.max(1, iterations);
        ofFit = Math.min(UNFINISHED, Math.max(ofFit, byGradient > byCount ? byGradient : byCount));
    }

    /** Returns a number from 0 to less than 1. */
    double fraction() {
        return (fitNumber - 1 + ofFit) / fitCount;
    }

    String bar() {
        int done = (int) (BAR_WIDTH * fraction());
        return "[" + "#".repeat(done) + "-".repeat(BAR_WIDTH - done) + "] " + (int) (100 * fraction()) + "%"
                + (fitCount > 1 ? ", fit " + fitNumber + " of " + fitCount : "");
    }
}
