package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import org.atoll.trainer.passes.DoubleDouble;

/**
 * The Hessian as it would be if the rest of the features were independent of each other and of the dense ones: their
 * variances and the penalty on the diagonal, plus the outer product of their means. The diagonal alone misses that
 * second part, which is the steepest direction of any data that is not centred, such as counts of words. Under softmax
 * each class has such a matrix.
 */
final class MomentPreconditioner implements Preconditioner {
    private final Objective objective;
    private final DenseHessian dense;
    private final Cholesky factors;
    private final Curvatures curvatures;

    /** Zero for a weight that is not in the working set. */
    private final double[] inverseVariances;

    MomentPreconditioner(QuadraticModel model, Trial from, WorkingSet working, double damping)
            throws IOException, InterruptedException {
        objective = model.objective();
        dense = model.dense();
        factors = from.denseStep().factors();
        curvatures = model.curvatures();
        inverseVariances = new double[objective.penalised()];
        for (int i = 0; i < inverseVariances.length; i++) {
            if (working.contains(i)) {
                double variance = (1 + damping) * curvatures.variance(i)
                        + objective.penalty().lambda();
                inverseVariances[i] = variance < Double.MIN_NORMAL ? 0 : 1 / variance;
            }
        }
    }

    @Override
    public double solve(double[] vector, DoubleDouble[] denseVector, double[] solution) {
        int outputs = objective.outputs();
        int intercepts = objective.penalised();
        boolean denseIntercept = dense.features().intercept();
        double[] along = new double[outputs];
        Arrays.setAll(
                along,
                k -> denseIntercept
                        ? denseVector[k].high()
                        : objective.hasIntercept() ? vector[intercepts + k] : alongMeans(vector, k));
        double product = 0;
        for (int k = 0; k < outputs; k++) {
            double shift = 0;
            for (int i = k; i < intercepts; i += outputs) {
                double centred = vector[i] - curvatures.mean(i) * along[k];
                solution[i] = inverseVariances[i] * centred;
                product += solution[i] * centred;
                shift += curvatures.mean(i) * solution[i];
            }
            double own = denseIntercept || along[k] == 0 ? 0 : along[k] / curvatures.mass(k);
            solution[intercepts + k] = objective.hasIntercept() ? own - shift : 0;
            product += own * along[k];
        }
        DoubleDouble[] denseSolution = factors.solve(denseVector);
        for (int j = 0; j < denseSolution.length; j++) {
            solution[dense.place(j)] += denseSolution[j].high();
        }
        objective.centre(solution);
        return product + Vectors.dot(denseVector, denseSolution);
    }

    /** Returns what stands for the intercept's part of a vector if there is none, by Sherman and Morrison. */
    private double alongMeans(double[] vector, int score) {
        double along = 0;
        double squares = 0;
        for (int i = score; i < inverseVariances.length; i += objective.outputs()) {
            along += curvatures.mean(i) * inverseVariances[i] * vector[i];
            squares += curvatures.mean(i) * inverseVariances[i] * curvatures.mean(i);
        }
        return curvatures.mass(score) * along / (1 + curvatures.mass(score) * squares);
    }
}
