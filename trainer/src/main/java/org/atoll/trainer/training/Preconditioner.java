package org.atoll.trainer.training;

import java.util.Arrays;
import org.atoll.trainer.passes.MomentsQuery;
import org.jspecify.annotations.Nullable;

/**
 * The Hessian at the zero model as it would be if the features were independent: their variances and the penalty on the
 * diagonal, plus the outer product of their means. The diagonal alone misses that second part, which is the steepest
 * direction of any data that is not centred, such as counts of words. With it, training takes a quarter of the passes
 * on text-like data. Under softmax each class has such a matrix.
 */
final class Preconditioner {
    /** A constant feature, such as the intercept's, has no variance: it is given this share of its mean square. */
    private static final double LEAST_VARIANCE = 0x1p-26;

    private final int classes;

    // By feature.
    private final double[] inverseDiagonal;
    private final double[] inverseVariances;

    /** With V the variances and m the means, the inverse is V⁻¹ - c cᵀ, where c is this times its class's factor. */
    private final double[] correction;

    private final double[] factors;

    /** The places in a model that a vector's elements stand for; null for all of them. */
    private final int @Nullable [] variables;

    private Preconditioner(
            int classes,
            double[] inverseDiagonal,
            double[] inverseVariances,
            double[] correction,
            int @Nullable [] variables) {
        this.classes = classes;
        this.inverseDiagonal = inverseDiagonal;
        this.inverseVariances = inverseVariances;
        this.correction = correction;
        this.variables = variables;
        factors = new double[classes];
    }

    /** Takes the moments under the logistic curvature of 1/4, where that of softmax is one over the classes. */
    static Preconditioner of(MomentsQuery.Answer moments, double lambda, boolean intercept, int classes) {
        int width = moments.first().length - 1;
        Preconditioner all =
                new Preconditioner(classes, new double[width + 1], new double[width + 1], new double[width + 1], null);
        double curvature = classes == 1 ? 1 : 4.0 / classes;
        double rootCurvature = Math.sqrt(moments.first()[width] * curvature);
        double denominator = 1;
        for (int i = 0; i < (intercept ? width + 1 : width); i++) {
            double penalty = i < width ? lambda : 0;
            double square = moments.second()[i] * curvature;
            double mean = moments.first()[i] * curvature / rootCurvature;
            all.inverseDiagonal[i] = inverse(square + penalty);
            all.inverseVariances[i] = inverse(Math.max(square - mean * mean, LEAST_VARIANCE * square) + penalty);
            all.correction[i] = all.inverseVariances[i] * mean;
            denominator += all.correction[i] * mean;
        }
        Arrays.fill(all.factors, 1 / Math.sqrt(denominator));
        return all;
    }

    /** Returns the same for the matrix of some variables alone, by Sherman and Morrison. */
    Preconditioner restrictedTo(int[] some) {
        Preconditioner restricted = new Preconditioner(classes, inverseDiagonal, inverseVariances, correction, some);
        double[] sums = new double[classes];
        for (int variable : some) {
            int feature = variable / classes;
            if (inverseVariances[feature] > 0) {
                sums[variable % classes] += correction[feature] * (correction[feature] / inverseVariances[feature]);
            }
        }
        Arrays.setAll(restricted.factors, k -> 1 / Math.sqrt(1 + sums[k]));
        return restricted;
    }

    /**
     * Returns a gradient's norm, scaled by the Hessian's diagonal so that it does not depend on the features' units.
     */
    double norm(double[] gradient) {
        return Math.sqrt(squares(inverseDiagonal, gradient));
    }

    /** Multiplies a vector by the inverse and then by a factor, in place. */
    void solve(double[] vector, double factor) {
        double[] along = along(vector);
        for (int i = 0; i < vector.length; i++) {
            int feature = feature(i);
            int k = variable(i) - feature * classes;
            vector[i] =
                    (inverseVariances[feature] * vector[i] - along[k] * (correction[feature] * factors[k])) * factor;
        }
    }

    /** Returns the inner product of a vector and what {@link #solve} would make of it. */
    double inverseForm(double[] vector) {
        double[] along = along(vector);
        return squares(inverseVariances, vector) - Vectors.dot(along, along);
    }

    private double[] along(double[] vector) {
        double[] along = new double[classes];
        for (int i = 0; i < vector.length; i++) {
            int feature = feature(i);
            int k = variable(i) - feature * classes;
            along[k] += correction[feature] * factors[k] * vector[i];
        }
        return along;
    }

    private double squares(double[] weights, double[] vector) {
        double sum = 0;
        for (int i = 0; i < vector.length; i++) {
            sum += weights[feature(i)] * vector[i] * vector[i];
        }
        return sum;
    }

    private int variable(int element) {
        return variables == null ? element : variables[element];
    }

    private int feature(int element) {
        return classes == 1 ? variable(element) : variable(element) / classes;
    }

    /** Nothing depends on the weight of a feature that never occurs, so it stays at zero. */
    private static double inverse(double value) {
        return value < Double.MIN_NORMAL ? 0 : 1 / value;
    }
}
