package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * L-BFGS with an L1 penalty, which is linear while no weight changes its sign. So a step moves only the weights that
 * are not zero or that the gradient pulls harder than the penalty holds, and one that would cross zero stops there.
 *
 * <p>It goes on where the objective's rounding hides a step's gain, by the gradient alone, since the duality gap falls
 * more slowly than the objective does.
 */
final class OrthantLbfgs extends Lbfgs {
    private static final int MAX_TRIALS = 20;

    /** A change of the objective within this share of it may be the rounding of scores in which much cancels. */
    private static final double UNCLEAR = 1e-12;

    /** A slope at a step's end of up to this share of that at its start, with the other sign, still means a gain. */
    private static final double OVERSHOOT = 0.8;

    OrthantLbfgs(Objective objective) {
        super(objective);
    }

    @Override
    Optional<Point> search(Point from) throws IOException, InterruptedException {
        double[] slopes = objective.slopes(from);
        double[] direction = direction(from.model(), slopes);
        double step = 1;
        for (int trials = 0; trials < MAX_TRIALS; trials++) {
            double[] model = moved(from.model(), step, direction);
            double predicted = -objective.slopeAlong(from.gradient(), from.model(), model);
            if (Arrays.equals(model, from.model()) || !Double.isFinite(predicted)) {
                break;
            } else if (predicted <= 0) {
                step /= 2;
                continue;
            }
            Point trial = objective.at(model);
            double decrease = from.objective() - trial.objective();
            boolean unclear = Math.abs(decrease) <= UNCLEAR * from.objective() + from.resolution();
            if (unclear
                    ? objective.slopeAlong(trial.gradient(), from.model(), model) <= OVERSHOOT * predicted
                    : decrease >= SUFFICIENT * predicted) {
                return Optional.of(trial);
            }
            step *= unclear ? 0.25 : Math.max(0.1, shrinking(predicted, decrease));
        }
        return Optional.empty();
    }

    private double[] direction(double[] model, double[] slopes) {
        if (objective.l1() == 0) {
            return history.direction(slopes, objective.preconditioner());
        }
        int[] free = IntStream.range(0, model.length)
                .filter(i -> model[i] != 0 || slopes[i] != 0)
                .toArray();
        double[] restricted = history.restrictedTo(free)
                .direction(
                        Vectors.gather(slopes, free), objective.preconditioner().restrictedTo(free));
        double[] direction = new double[model.length];
        for (int j = 0; j < free.length; j++) {
            int i = free[j];
            boolean uphillFromZero = i < objective.penalised() && model[i] == 0 && restricted[j] * slopes[i] >= 0;
            direction[i] = uphillFromZero ? 0 : restricted[j];
        }
        return direction;
    }

    private double[] moved(double[] model, double step, double[] direction) {
        double[] moved = Vectors.sum(model, step, direction);
        for (int i = 0; objective.l1() > 0 && i < objective.penalised(); i++) {
            moved[i] = Math.signum(moved[i]) * model[i] < 0 ? 0 : moved[i];
        }
        return moved;
    }
}
