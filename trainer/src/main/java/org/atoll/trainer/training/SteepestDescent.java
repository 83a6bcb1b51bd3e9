package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;

/** Steps against the gradient, by the best of the 21 lengths 2⁻¹⁰ to 2¹⁰, as REEF's example does. */
final class SteepestDescent implements Optimizer {
    private static final double[] STEPS = IntStream.rangeClosed(-10, 10)
            .mapToDouble(power -> Math.scalb(1.0, power))
            .toArray();

    private final Objective objective;

    SteepestDescent(Objective objective) {
        this.objective = objective;
    }

    @Override
    public Optional<Point> improve(Point from) throws IOException, InterruptedException {
        double[] direction = Vectors.negated(from.gradient());
        double[] objectives = objective.along(from.model(), direction, STEPS);
        int best = 0;
        for (int i = 1; i < STEPS.length; i++) {
            best = objectives[i] < objectives[best] ? i : best;
        }
        return objectives[best] < from.objective() - from.resolution()
                ? Optional.of(objective.at(Vectors.sum(from.model(), STEPS[best], direction)))
                : Optional.empty();
    }
}
