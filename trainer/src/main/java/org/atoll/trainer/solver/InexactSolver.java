package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Optional;
import org.atoll.trainer.solver.ConjugateGradients.Solution;
import org.jspecify.annotations.Nullable;

/**
 * Finds one step that comes near a quadratic model's minimum, where not all features are dense.
 *
 * <p>Under an L1 penalty, stopping weights at zero can undo the gain of a solution, since they were cancelling others.
 * The others are then solved for again. If that fails too, the first solution is shortened.
 */
final class InexactSolver {
    // The quality of a trial is its gain, as a share of what the first solution promised.
    private static final double POOR = 0.2;
    private static final double GOOD = 0.75;
    private static final double USELESS = 0.05;

    private static final int MAX_CORRECTIONS = 3;
    private static final double SHORTEST = 1e-6;

    /** The damping that a poor step leads to is between these. */
    private static final double LEAST_DAMPING = 1e-3;

    static final double MOST_DAMPING = 1;

    private final QuadraticModel model;
    private final WorkingSet working;
    private final @Nullable Preconditioner ofSample;
    private final double damping;
    private final double forcing;
    private int passesLeft;
    private double firstQuality = 1;

    /**
     * Prepares one step.
     *
     * @param damping the share of its variance that is added to each weight's curvature. An L1 penalty needs that,
     *     since the working set may have more weights than the rows determine
     * @param forcing the share of the residual that conjugate gradients may leave
     */
    InexactSolver(
            QuadraticModel model,
            WorkingSet working,
            @Nullable Preconditioner ofSample,
            double damping,
            double forcing,
            int maxPasses) {
        this.ofSample = ofSample;
        this.model = model;
        this.working = working;
        this.damping = damping;
        this.forcing = forcing;
        passesLeft = maxPasses;
    }

    /** Returns nothing if it finds no step that lowers the model. */
    Optional<Step> solve() throws IOException, InterruptedException {
        Trial start = model.start();
        Solution first = solve(start, working);
        if (model.dense().size() == 0 && !working.crossesZero(first.move())) {
            return Optional.of(new Step(first.move(), 2 * first.gain()));
        }
        Trial trial = new Trial(model, working.project(start, first.move(), 1));
        Trial best = trial;
        firstQuality = quality(trial, first);
        WorkingSet smaller = working;
        for (int left = MAX_CORRECTIONS; left > 0 && quality(best, first) < POOR && !isOutOfPasses(); left--) {
            smaller = smaller.after(trial);
            trial = new Trial(
                    model, smaller.project(trial, solve(trial, smaller).move(), 1));
            best = trial.change() < best.change() ? trial : best;
        }
        for (double share = 1; quality(best, first) < USELESS * share; ) {
            share /= 4;
            if (share < SHORTEST) {
                return Optional.empty();
            }
            trial = new Trial(model, working.project(start, first.move(), share));
            best = trial.change() < best.change() ? trial : best;
        }
        return Optional.of(best.toStep());
    }

    boolean isOutOfPasses() {
        return passesLeft <= 0;
    }

    /** Returns the damping for the next step, as in the method of Levenberg and Marquardt. */
    double nextDamping() {
        if (firstQuality < POOR && model.objective().penalty().l1() > 0) {
            return Math.min(MOST_DAMPING, Math.max(LEAST_DAMPING, 4 * damping));
        }
        return firstQuality > GOOD ? damping / 4 : damping;
    }

    private double quality(Trial trial, Solution first) throws IOException, InterruptedException {
        return first.gain() == 0 ? 1 : (model.start().change() - trial.change()) / first.gain();
    }

    private Solution solve(Trial from, WorkingSet set) throws IOException, InterruptedException {
        Preconditioner preconditioner =
                ofSample != null ? ofSample : new MomentPreconditioner(model, from, set, damping);
        Solution solution =
                ConjugateGradients.solve(model, set.descent(from), preconditioner, damping, forcing, passesLeft);
        passesLeft -= solution.passes();
        return solution;
    }
}
