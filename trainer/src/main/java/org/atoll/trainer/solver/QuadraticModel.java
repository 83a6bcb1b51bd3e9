package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.DenseFeatures;
import org.atoll.trainer.passes.DoubleDouble;
import org.atoll.trainer.passes.ProductQuery;
import org.jspecify.annotations.Nullable;

/** The objective near a point, with its smooth part replaced by a quadratic. */
final class QuadraticModel {
    private final Objective objective;
    private final Point point;
    private final DenseHessian dense;

    /** The places in a model that are fitted, and are no dense variables. */
    private final BitSet restPlaces = new BitSet();

    private @Nullable Trial start;

    /** Takes two passes, unless no feature is dense. */
    QuadraticModel(Objective objective, Point point, DenseFeatures features) throws IOException, InterruptedException {
        this.objective = objective;
        this.point = point;
        dense = new DenseHessian(objective, point, features);
        restPlaces.set(0, objective.hasIntercept() ? objective.length() : objective.penalised());
        for (int j = 0; j < dense.size(); j++) {
            restPlaces.clear(dense.place(j));
        }
    }

    Objective objective() {
        return objective;
    }

    Point point() {
        return point;
    }

    DenseHessian dense() {
        return dense;
    }

    /** Returns the trial in which only the dense variables move. */
    Trial start() throws IOException, InterruptedException {
        if (start == null) {
            start = new Trial(this, new double[0]);
        }
        return start;
    }

    /** Takes one pass, the first time. */
    Curvatures curvatures() throws IOException, InterruptedException {
        return point.curvatures(objective.data());
    }

    /** Tells whether a place in a model is one of the rest, which conjugate gradients solve for. */
    boolean isRest(int place) {
        return restPlaces.get(place);
    }

    BitSet rest() {
        return (BitSet) restPlaces.clone();
    }

    /** Takes one pass, and returns the Hessian of the smooth part times any vector in the form of a model. */
    ProductQuery.Answer multiply(double[] vector) throws IOException, InterruptedException {
        double[] rest = dense.size() == 0 ? vector : vector.clone();
        double[] own = new double[dense.size()];
        for (int j = 0; j < own.length; j++) {
            own[j] = vector[dense.place(j)];
            rest[dense.place(j)] = 0;
        }
        return multiply(rest, own);
    }

    /** Returns the same for a vector in two parts. That of the rest has zeros in the dense places, or is empty. */
    ProductQuery.Answer multiply(double[] rest, double[] own) throws IOException, InterruptedException {
        // By Cauchy and Schwarz, these bound the mean size of each sum's terms, however much cancels in the scores.
        double norm = dense.norm(own) + (rest.length == 0 ? 0 : normBound(rest));
        int[] exponents = new int[dense.features().count()];
        Arrays.setAll(
                exponents,
                number -> Math.max(
                        -2 * Columns.EXPONENT_LIMIT, Math.getExponent(dense.curvatureRoot(number) * norm) + 2));
        ProductQuery.Answer product = new ProductQuery(
                        point.expansion(),
                        rest,
                        dense.features(),
                        own,
                        Math.sqrt(point.curvatureBound()) * norm,
                        exponents)
                .ask(objective.data());
        double lambda = objective.penalty().lambda();
        for (int i = Math.min(rest.length, objective.penalised()) - 1; i >= 0; i--) {
            product.all()[i] += lambda * rest[i];
        }
        for (int j = 0; j < own.length; j++) {
            product.dense()[j] = product.dense()[j].plus(
                    DoubleDouble.of(dense.penalty(j).lambda()).times(own[j]));
        }
        return product;
    }

    /** Returns a bound on the root of dᵀHd. Softmax's Hessian is at most twice its part within the classes. */
    private double normBound(double[] vector) throws IOException, InterruptedException {
        Curvatures curvatures = curvatures();
        double squares = 0;
        for (int i = 0; i < vector.length; i++) {
            squares += curvatures.diagonal(i) * vector[i] * vector[i];
        }
        return Math.sqrt(2 * squares * (objective.columns().longestRow() + 1.0));
    }
}
