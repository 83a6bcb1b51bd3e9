package org.atoll.trainer.solver;

import java.io.IOException;
import org.atoll.trainer.passes.Columns;

/**
 * Bounds how far a point is above the optimum.
 *
 * <p>Any slopes for the rows give a lower bound on the optimum, if they sum to zero for each intercept. Take those that
 * the curvatures predict after the dense step. If no row has moved far, the objective is above that bound by at most
 * the step's rate, plus what the rest of the weights could gain if nothing curved but their penalty. So with every
 * weight dense the gap needs no penalty, and with none it needs no Hessian.
 *
 * <p>Where the penalty is too weak for that, the gap may <em>assume</em> that no combination of the rest has less than
 * {@link #LEAST_CURVATURE} of the curvature that they have alone, unless it has none.
 */
final class DualityGap {
    /** Columns for which this fails agree in their first six digits. */
    private static final double LEAST_CURVATURE = 0x1p-40;

    /** Closing a gap that is so many times larger takes a few passes, which is cheaper than a wide Hessian. */
    private static final double WORTH_PROVING = 100;

    private DualityGap() {}

    /** Returns infinity if nothing is known. Takes up to two passes, the first time. */
    static double of(QuadraticModel model, boolean whole, boolean assumes) throws IOException, InterruptedException {
        Trial.Gradient dual = model.start().gradient();
        double gap = ofDense(model) + (whole ? 0 : ofRest(model, dual.values(), dual.termError(), assumes));
        return dual.farRows() || Double.isNaN(gap) ? Double.POSITIVE_INFINITY : gap;
    }

    /** Returns what the gap will about be once the intercept is dense, if no row moves far. */
    static double estimate(QuadraticModel model) throws IOException, InterruptedException {
        Objective objective = model.objective();
        double[] gradient = model.start().gradient().values();
        double ofIntercepts = 0;
        if (model.isRest(objective.penalised())) {
            Curvatures curvatures = model.curvatures();
            double[] raw = gradient;
            gradient = new double[raw.length];
            for (int k = 0; k < objective.outputs(); k++) {
                double slope = raw[objective.penalised() + k];
                ofIntercepts += slope * (slope / curvatures.mass(k));
                for (int i = k; i < objective.penalised(); i += objective.outputs()) {
                    gradient[i] = raw[i] - curvatures.mean(i) * slope;
                }
            }
        }
        double proven = ofWeights(model, gradient, 0, false);
        double assumed = ofWeights(model, gradient, 0, true);
        return ofDense(model) + ofIntercepts + (proven <= WORTH_PROVING * assumed ? proven : assumed);
    }

    /** Returns another estimate, which needs no curvatures: what the penalty bounds, with the intercept left out. */
    static double ofPenalty(QuadraticModel model) throws IOException, InterruptedException {
        return ofDense(model) + ofWeights(model, model.start().gradient().values(), 0, false);
    }

    private static double ofDense(QuadraticModel model) throws IOException, InterruptedException {
        return model.start().denseStep().gap(model.point().objective());
    }

    private static double ofRest(QuadraticModel model, double[] gradient, double termError, boolean assumes)
            throws IOException, InterruptedException {
        double gap = ofWeights(model, gradient, termError, assumes);
        for (int i = model.objective().penalised(); i < gradient.length; i++) {
            if (model.isRest(i)) {
                gap += Penalty.NONE.gain(
                        gradient[i],
                        0,
                        assumes ? LEAST_CURVATURE * model.curvatures().mass(i) : 0);
            }
        }
        return gap;
    }

    private static double ofWeights(QuadraticModel model, double[] gradient, double termError, boolean assumes)
            throws IOException, InterruptedException {
        Objective objective = model.objective();
        Columns columns = objective.columns();
        Penalty penalty = objective.penalty();
        Curvatures curvatures = assumes ? model.curvatures() : null;
        double[] weights = model.point().model();
        double gains = 0;
        double largestError = 0;
        double towardsZero = 0;
        double excess = 0;
        for (int feature = 0, i = 0; feature < columns.width(); feature++) {
            double error = termError * columns.bound(feature);
            for (int end = i + objective.outputs(); i < end; i++) {
                if (model.isRest(i)) {
                    double assumed = curvatures == null ? 0 : LEAST_CURVATURE * curvatures.variance(i);
                    gains += penalty.gain(gradient[i], weights[i], Math.max(penalty.lambda(), assumed));
                    largestError =
                            assumes && penalty.lambda() <= assumed ? largestError : Math.max(largestError, error);
                    towardsZero += gradient[i] * weights[i] + penalty.l1() * Math.abs(weights[i]);
                    excess = Math.max(excess, Math.abs(gradient[i]) + error - penalty.l1());
                }
            }
        }
        // A row adds an error to at most so many sums.
        double errors = largestError * Math.sqrt((double) columns.longestRow() * objective.outputs());
        double root = Math.sqrt(gains) + (errors == 0 ? 0 : errors / Math.sqrt(2 * penalty.lambda()));
        // The L1 penalty of the optimum is at most the objective, which bounds how far any excess can pull the weights.
        double byL1 = penalty.l1() == 0
                ? Double.POSITIVE_INFINITY
                : Math.max(
                        0, towardsZero + excess / penalty.l1() * model.point().objective());
        return Math.min(root * root, byL1);
    }
}
