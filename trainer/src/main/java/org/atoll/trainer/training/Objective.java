package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Arrays;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.GradientQuery;
import org.atoll.trainer.passes.MomentsQuery;
import org.atoll.trainer.passes.RowLoss;
import org.atoll.trainer.passes.SoftmaxQuery;
import org.atoll.trainer.passes.StepsQuery;

/**
 * The mean loss plus {@code (λ/2)‖w‖² + A‖w‖₁}, as a function of the weights and the intercepts, which come last. A
 * point's gradient leaves out the L1 penalty.
 */
final class Objective {
    /** A few units in the last place: each row's loss is rounded, and so are the mean and the penalty. */
    static final double ROUNDING = 0x1p-50;

    private final Problem problem;
    private final Data data;
    private final Columns columns;
    private final RowLoss loss;
    private final double lambda;
    private final double[] firstMoments;
    private final Preconditioner preconditioner;

    /** Takes one pass, for the {@link Preconditioner}. */
    Objective(Problem problem, Data data) throws IOException, InterruptedException {
        this.problem = problem;
        this.data = data;
        columns = problem.columns();
        loss = problem.loss();
        lambda = problem.settings().lambda();
        MomentsQuery.Answer moments = new MomentsQuery(columns, loss).ask(data);
        firstMoments = problem.settings().hasNewtonSteps() ? new double[0] : moments.first();
        preconditioner = Preconditioner.of(moments, lambda, problem.settings().intercept(), problem.outputs());
    }

    int length() {
        return penalised() + problem.outputs();
    }

    /** Returns the number of weights before the intercepts. */
    int penalised() {
        return columns.width() * problem.outputs();
    }

    double l1() {
        return problem.settings().l1();
    }

    /** Returns those of the {@link MomentsQuery}, unless there are Newton steps, which need none. */
    double[] firstMoments() {
        return firstMoments;
    }

    Preconditioner preconditioner() {
        return preconditioner;
    }

    /** Takes one pass. The objective is infinite at a model so large that the loss could overflow. */
    Point at(double[] model) throws IOException, InterruptedException {
        double scoreBound = scoreBound(model);
        if (!Double.isFinite(loss.valueBound(problem.outputs() > 1 ? 4 * scoreBound : scoreBound))) {
            return new Point(model, Double.POSITIVE_INFINITY, 0, new double[length()]);
        }
        GradientQuery.Answer answer = problem.outputs() > 1
                ? new SoftmaxQuery(columns, problem.labels(), loss.weightOf(0), model, scoreBound).ask(data)
                : new GradientQuery(columns, loss, model, scoreBound).ask(data);
        double[] gradient = answer.gradient();
        int penalised = penalised();
        for (int i = 0; i < penalised; i++) {
            gradient[i] += lambda * model[i];
        }
        if (!problem.settings().intercept()) {
            Arrays.fill(gradient, penalised, gradient.length, 0);
        }
        double objective = answer.loss() + penalty(model);
        return new Point(model, objective, ROUNDING * objective + answer.resolution(), gradient);
    }

    /** Takes one pass, at a model that the user has given. */
    Point startAt(double[] initial) throws IOException, InterruptedException {
        Point point = at(initial);
        if (!Double.isFinite(point.objective())) {
            throw new BadInputException("The loss overflows at the --initial-model. Leave that option out.");
        }
        return point;
    }

    /** Takes one pass, and returns the objective after each step from a model along a direction. */
    double[] along(double[] model, double[] direction, double[] steps) throws IOException, InterruptedException {
        double start = columns.scoreBound(model);
        double change = columns.scoreBound(direction);
        double[] bounds =
                Arrays.stream(steps).map(step -> start + step * change).toArray();
        double[] objectives = new StepsQuery(columns, loss, model, direction, steps, bounds).ask(data);
        for (int i = 0; i < steps.length; i++) {
            objectives[i] += penalty(Vectors.sum(model, steps[i], direction));
        }
        return objectives;
    }

    /** Returns each weight's slope on its downhill side, or 0 where the L1 penalty holds it at zero. */
    double[] slopes(Point point) {
        double l1 = l1();
        if (l1 == 0) {
            return point.gradient();
        }
        double[] slopes = point.gradient().clone();
        for (int i = penalised() - 1; i >= 0; i--) {
            double weight = point.model()[i];
            slopes[i] += weight == 0 ? -Math.max(-l1, Math.min(l1, slopes[i])) : Math.copySign(l1, weight);
        }
        return slopes;
    }

    /** Returns the change that a gradient predicts for a step in which no weight changes its sign. */
    double slopeAlong(double[] gradient, double[] from, double[] to) {
        double l1 = l1();
        int penalised = penalised();
        double change = 0;
        for (int i = 0; i < gradient.length; i++) {
            change += (gradient[i] + (i < penalised ? Math.copySign(l1, from[i] + to[i]) : 0)) * (to[i] - from[i]);
        }
        return change;
    }

    double penalty(double[] model) {
        int penalised = penalised();
        double squares = 0;
        double sizes = 0;
        for (int i = 0; i < penalised; i++) {
            squares += model[i] * model[i];
            sizes += Math.abs(model[i]);
        }
        return lambda / 2 * squares + (l1() == 0 ? 0 : l1() * sizes);
    }

    /** Returns a bound on the size of every score of every row. */
    double scoreBound(double[] model) {
        int outputs = problem.outputs();
        if (outputs == 1) {
            return columns.scoreBound(model);
        }
        double[] largest = new double[columns.width() + 1];
        for (int feature = 0, i = 0; feature < largest.length; feature++) {
            for (int k = 0; k < outputs; k++, i++) {
                largest[feature] = Math.max(largest[feature], Math.abs(model[i]));
            }
        }
        return columns.scoreBound(largest);
    }
}
