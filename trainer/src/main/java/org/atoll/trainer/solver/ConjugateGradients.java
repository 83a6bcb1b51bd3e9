package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import org.atoll.trainer.passes.DoubleDouble;
import org.atoll.trainer.passes.ProductQuery;

/** Goes on from a trial towards the minimum in the working set and the free dense variables. */
final class ConjugateGradients {
    /**
     * How far it came.
     *
     * @param move from the trial on
     * @param gain by how much that lowers the model
     */
    record Solution(double[] move, double gain, int passes) {}

    private ConjugateGradients() {}

    /**
     * Takes a pass for each of its iterations.
     *
     * @param residual the working set's downhill slopes after the trial, which it overwrites
     * @param damping the share of its variance that is added to each weight's curvature, to keep the move short
     * @param tolerance the share of the residual that may remain
     */
    static Solution solve(
            QuadraticModel model,
            double[] residual,
            Preconditioner preconditioner,
            double damping,
            double tolerance,
            int maxPasses)
            throws IOException, InterruptedException {
        DenseHessian dense = model.dense();
        DoubleDouble[] denseResidual = DoubleDouble.zeros(dense.size());
        double[] move = new double[residual.length];
        double[] direction = new double[residual.length];
        double size = preconditioner.solve(residual, denseResidual, direction);
        double goal = tolerance * tolerance * size;
        double gain = 0;
        int passes = 0;
        // No objective falls below zero, so a model that promises more has been followed far enough.
        while (size > goal && passes < maxPasses && gain < model.point().objective()) {
            ProductQuery.Answer product = model.multiply(direction);
            passes++;
            double curvature = damp(model, damping, direction, product);
            double length = size / curvature;
            if (!(length > 0 && Double.isFinite(length))) {
                // The loss is straight along this direction, as far as rounding shows, so the line search must end it.
                return passes == 1 ? new Solution(direction, size / 2, passes) : new Solution(move, gain, passes);
            }
            gain += length * size / 2;
            Vectors.add(move, length, direction);
            Vectors.add(residual, -length, product.all());
            Arrays.setAll(denseResidual, j -> denseResidual[j].minus(product.dense()[j].times(length)));
            double previous = size;
            double[] next = product.all();
            size = preconditioner.solve(residual, denseResidual, next);
            Vectors.add(next, size / previous, direction);
            direction = next;
        }
        return new Solution(move, gain, passes);
    }

    /** Adds the damping to a direction's product, and returns the curvature along the direction. */
    private static double damp(QuadraticModel model, double damping, double[] direction, ProductQuery.Answer product)
            throws IOException, InterruptedException {
        Curvatures curvatures = model.curvatures();
        double[] all = product.all();
        for (int i = damping > 0 ? model.objective().penalised() - 1 : -1; i >= 0; i--) {
            all[i] += direction[i] == 0 ? 0 : damping * curvatures.variance(i) * direction[i];
        }
        DoubleDouble ofDense = DoubleDouble.ZERO;
        for (int j = 0; j < model.dense().size(); j++) {
            int place = model.dense().place(j);
            all[place] = 0;
            ofDense = ofDense.plus(product.dense()[j].times(direction[place]));
        }
        return Vectors.dot(direction, all) + ofDense.high();
    }
}
