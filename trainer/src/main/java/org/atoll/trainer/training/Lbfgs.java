package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;

/**
 * Limited-memory BFGS, starting from the {@link Preconditioner}. The objective is convex, so any step has positive
 * curvature and a search that only backtracks is enough. The first trial nearly always holds, and an iteration is then
 * one pass.
 */
sealed class Lbfgs implements Optimizer permits OrthantLbfgs {
    /** The share of the predicted decrease that a step must achieve: Armijo's condition. */
    static final double SUFFICIENT = 1e-4;

    final Objective objective;
    final History history = new History();

    Lbfgs(Objective objective) {
        this.objective = objective;
    }

    @Override
    public final Optional<Point> improve(Point from) throws IOException, InterruptedException {
        Optional<Point> next = search(from);
        // The fault may lie with the history and not with the point.
        if (next.isEmpty() && history.clear()) {
            next = search(from);
        }
        next.ifPresent(to -> history.remember(from, to));
        return next;
    }

    @Override
    public final int stateVectors() {
        return history.vectors();
    }

    @Override
    public final void writeTo(DataOutput out) throws IOException {
        history.writeTo(out);
    }

    @Override
    public final void readFrom(DataInput in, Vectors.Format format) throws IOException {
        history.readFrom(in, objective.length(), format);
    }

    /** Returns a lower point in the direction that the history gives, if it finds one. */
    Optional<Point> search(Point from) throws IOException, InterruptedException {
        double[] direction = history.direction(from.gradient(), objective.preconditioner());
        double rate = -Vectors.dot(from.gradient(), direction);
        double step = 1;
        while (Double.isFinite(rate) && step * rate > from.resolution()) {
            Point trial = objective.at(Vectors.sum(from.model(), step, direction));
            double decrease = from.objective() - trial.objective();
            if (decrease >= SUFFICIENT * step * rate) {
                return Optional.of(trial);
            }
            step *= shrinking(step * rate, decrease);
        }
        return Optional.empty();
    }

    /** Returns the share of a failed step at which the parabola through it is lowest, but neither too near nor far. */
    static double shrinking(double predicted, double decrease) {
        double shrink = predicted / (2 * (predicted - decrease));
        return shrink > 0.01 ? Math.min(shrink, 0.5) : 0.01;
    }
}
