package org.atoll.examples.training;

import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;

/** Steps against the gradient, by the best of the 21 lengths 2⁻¹⁰ to 2¹⁰, as REEF's example does. */
final class SteepestDescent implements Optimizer {
    private static final double[] STEPS = IntStream.rangeClosed(-10, 10)
            .mapToDouble(power -> Math.scalb(1.0, power))
            .toArray();

    /** The diagonal knows nothing of correlated features, whose true curvature may be this much higher. */
    private static final double SLACK = 1 << 10;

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

    /** Its steps may all be of the wrong size, so it asks what a step scaled by the diagonal would gain. */
    @Override
    public boolean isOptimal(Point last) {
        double norm = objective.scaling().norm(last.gradient());
        return norm * norm <= SLACK * last.resolution();
    }
}
