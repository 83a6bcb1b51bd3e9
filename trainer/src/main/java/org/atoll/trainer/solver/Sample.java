package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.DenseFeatures;
import org.atoll.trainer.passes.DoubleDouble;
import org.atoll.trainer.passes.SampleQuery;
import org.atoll.trainer.passes.SampleSizeQuery;

/**
 * A small share of the rows, where there are thousands for each weight. Its optimum is near that of all rows, and so is
 * its Hessian. Both only save passes, so a sample that misleads costs time and nothing else.
 */
final class Sample {
    /** With so many rows for each weight, the Hessian is right to about a tenth in every direction. */
    private static final int ROWS_PER_WEIGHT = 512;

    // The share is two to the minus this. A larger sample costs more than it saves, and a smaller is free already.
    private static final int LEAST_BITS = 4;
    private static final int MOST_BITS = 8;

    private static final double MAX_PASSES_PER_HESSIAN = 2;

    /** A sample whose size is off by more is made of few distinct rows, and might not even fit in memory. */
    private static final double SIZE_TOLERANCE = 0.25;

    /** A step that gains less than this share of the objective is only fitting the sample's noise. */
    private static final double LEAST_GAIN = 1e-3;

    private static final int MAX_STEPS = 12;

    /** A sample whose curvature along some weight is off by this factor has missed a rare level or an outlier. */
    private static final double MISLEADING = 2;

    private final Objective objective;
    private final DenseFeatures features;

    private Sample(Objective objective, DenseFeatures features) {
        this.objective = objective;
        this.features = features;
    }

    /** Returns nothing unless a sample is likely to pay. It may take a pass. */
    static Optional<Sample> of(Objective all, DenseChoice choice) throws IOException, InterruptedException {
        // Under an L1 penalty, the passes go on finding the weights that are zero, however near the start is.
        if (!choice.isNarrow() || choice.isSmall() || all.penalty().l1() > 0) {
            return Optional.empty();
        }
        DenseFeatures features = choice.all();
        double rows = (double) all.columns().rows();
        double needed = (double) ROWS_PER_WEIGHT * features.count() * all.outputs();
        int bits = Math.min(MOST_BITS, Math.getExponent(rows / needed));
        if (bits < LEAST_BITS || Math.scalb(choice.passesPerHessian(), -bits) > MAX_PASSES_PER_HESSIAN) {
            return Optional.empty();
        }
        double represented = Math.scalb((double) new SampleSizeQuery(bits).ask(all.data()), bits);
        return Math.abs(represented - rows) > SIZE_TOLERANCE * rows
                ? Optional.empty()
                : Optional.of(new Sample(all.on(query -> all.data().ask(new SampleQuery(bits, query))), features));
    }

    /** Goes from a model to one near the sample's optimum. Returns nothing if the loss overflows at the start. */
    Optional<double[]> fit(double[] start) throws IOException, InterruptedException {
        Optional<Point> first = objective.at(start);
        if (first.isEmpty()) {
            return Optional.empty();
        }
        Newton newton = new Newton(objective, first.get(), LEAST_GAIN, false);
        for (int step = 0; step < MAX_STEPS; step++) {
            double before = newton.point().objective();
            if (!newton.step() || newton.point().objective() > before * (1 - LEAST_GAIN)) {
                break;
            }
        }
        return Optional.of(newton.point().model());
    }

    /** Returns the sample's Hessian, if conjugate gradients solve for every weight and it is near the model's. */
    Optional<Preconditioner> preconditioner(QuadraticModel model) throws IOException, InterruptedException {
        if (model.dense().size() > 0) {
            return Optional.empty();
        }
        DenseHessian hessian = new DenseHessian(objective, model.point(), features);
        Curvatures exact = model.curvatures();
        boolean misleads = IntStream.range(0, hessian.size()).anyMatch(j -> {
            double curvature =
                    exact.diagonal(hessian.place(j)) + hessian.penalty(j).lambda();
            return !(hessian.diagonal(j) < MISLEADING * curvature && curvature < MISLEADING * hessian.diagonal(j));
        });
        return misleads ? Optional.empty() : Optional.of(inverseOf(hessian));
    }

    private Preconditioner inverseOf(DenseHessian hessian) {
        boolean[] solved = new boolean[hessian.size()];
        for (int j = 0; j < solved.length; j++) {
            solved[j] = !hessian.isRedundant(j);
        }
        Cholesky factors = hessian.factors(solved);
        return (vector, noDenseVariables, solution) -> {
            DoubleDouble[] variables = new DoubleDouble[solved.length];
            Arrays.setAll(variables, j -> DoubleDouble.of(vector[hessian.place(j)]));
            DoubleDouble[] result = factors.solve(variables);
            Arrays.fill(solution, 0);
            for (int j = 0; j < result.length; j++) {
                solution[hessian.place(j)] = result[j].high();
            }
            objective.centre(solution);
            return Vectors.dot(variables, result);
        };
    }
}
