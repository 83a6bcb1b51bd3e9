package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.RowLoss;
import org.atoll.trainer.passes.StepsQuery;

/** Steps against the gradient, by the best of the 21 lengths 2⁻¹⁰ to 2¹⁰, as REEF's example does. */
public final class SteepestDescent {
    private static final double[] STEPS = IntStream.rangeClosed(-10, 10)
            .mapToDouble(power -> Math.scalb(1.0, power))
            .toArray();

    private SteepestDescent() {}

    /** Returns a lower point, if it finds one. The loss must have one score, and the penalty no L1 part. */
    public static Optional<Point> improve(Objective objective, Point from) throws IOException, InterruptedException {
        double[] direction = Vectors.negated(from.gradient());
        double[] losses = new StepsQuery(
                        objective.columns(),
                        (RowLoss.Scalar) objective.loss(),
                        from.model(),
                        direction,
                        STEPS,
                        from.objective())
                .ask(objective.data());
        double needed = from.objective() - from.resolution();
        double[] best = from.model();
        double least = needed;
        for (int i = 0; i < STEPS.length; i++) {
            double[] model = Vectors.sum(from.model(), STEPS[i], direction);
            double reached = losses[i] + objective.penalty().of(model, objective.penalised());
            if (reached < least) {
                least = reached;
                best = model;
            }
        }
        return least < needed ? objective.at(best).filter(point -> point.objective() < needed) : Optional.empty();
    }
}
