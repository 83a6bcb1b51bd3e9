package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import org.atoll.trainer.passes.DoubleDouble;
import org.atoll.trainer.passes.ProductQuery;

/** A move of the rest in a quadratic model, which the dense variables follow as is best. */
final class Trial {
    /**
     * The model's gradient after the move.
     *
     * @param termError the most that is cut off a row's term, as a share of its column's bound
     * @param farRows whether the dense step moves some row too far for the curvature there to predict its slope
     */
    record Gradient(double[] values, double termError, boolean farRows) {}

    private final QuadraticModel model;

    /** Empty if the rest stay where they are. */
    private final double[] rest;

    private final DenseStep denseStep;

    /** What the move of the rest changes to first order, and what it changes to second order. */
    private double linear;

    private double quadratic;

    private Gradient gradient;
    private boolean hasDenseStepInGradient;

    /** Takes one pass, unless the move is empty. */
    Trial(QuadraticModel model, double[] rest) throws IOException, InterruptedException {
        this.model = model;
        this.rest = rest;
        Point point = model.point();
        DoubleDouble[] denseGradient = model.dense().gradient();
        gradient = new Gradient(point.gradient(), point.termError(), false);
        if (rest.length > 0) {
            ProductQuery.Answer product = model.multiply(rest);
            Arrays.setAll(denseGradient, j -> denseGradient[j].plus(product.dense()[j]));
            for (int i = 0; i < rest.length; i++) {
                Penalty penalty = model.objective().penaltyOf(i);
                linear += rest[i] == 0 ? 0 : point.gradient()[i] * rest[i] + penalty.change(point.model()[i], rest[i]);
            }
            quadratic = Vectors.dot(rest, product.all()) / 2;
            add(product);
        }
        denseStep = new DenseStep(model.dense(), denseGradient);
        hasDenseStepInGradient = denseGradient.length == 0;
    }

    DenseStep denseStep() {
        return denseStep;
    }

    /** Returns a copy of the move of the rest, in the form of a model. */
    double[] rest() {
        return rest.length == 0 ? new double[model.objective().length()] : rest.clone();
    }

    /** Returns what it changes of the model. */
    double change() {
        return linear + quadratic + denseStep.change();
    }

    /** Returns the rate at which the objective falls along it. */
    double rate() {
        return -(linear + denseStep.linearChange(model.dense().gradient()));
    }

    /** Takes one pass the first time, if any feature is dense. */
    Gradient gradient() throws IOException, InterruptedException {
        if (!hasDenseStepInGradient) {
            add(model.multiply(new double[0], denseStep.rounded()));
            hasDenseStepInGradient = true;
        }
        return gradient;
    }

    Step toStep() {
        double[] move = rest();
        double[] dense = denseStep.rounded();
        for (int j = 0; j < dense.length; j++) {
            move[model.dense().place(j)] = dense[j];
        }
        model.objective().centre(move);
        return new Step(move, rate());
    }

    private void add(ProductQuery.Answer product) {
        Vectors.add(product.all(), 1, gradient.values);
        gradient = new Gradient(product.all(), gradient.termError + product.termError(), product.farRows());
    }
}
