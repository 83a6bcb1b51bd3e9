package org.atoll.trainer.training;

import java.util.Arrays;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.FixedPoint;
import org.atoll.trainer.passes.RowLoss;

/**
 * Bounds how far a point is above the optimum, from its gradient alone.
 *
 * <p>Any slopes for the rows give a lower bound on the optimum, if they sum to zero for each intercept. The point's own
 * do not quite. So they are mixed with a small share of the slopes of one constant prediction, chosen to cancel that
 * sum; the gradient by those follows from that of the zero model and the features' means. A regression's are just
 * shifted. Under an L1 penalty they may also be scaled down until no weight is pulled harder than it is held. Convexity
 * bounds what the loss adds to the gap for either change, and the penalty's part is a sum over the weights.
 */
final class DualityGap {
    private final Problem problem;
    private final Objective objective;
    private final int outputs;
    private final double[] zeroGradient;

    /** The mean of the rows' weights, and each feature's mean under them. */
    private final double mass;

    private final double[] means;

    DualityGap(Problem problem, Objective objective, Point zero) {
        this.problem = problem;
        this.objective = objective;
        outputs = problem.outputs();
        zeroGradient = zero.gradient();
        double[] first = objective.firstMoments();
        double total = first[first.length - 1];
        mass = total * problem.loss().weightOf(0) / problem.loss().curvature(0);
        means = Arrays.stream(first).map(each -> each / total).toArray();
    }

    /** Returns infinity if nothing is known, as with no penalty. */
    double at(Point point) {
        double lambda = problem.settings().lambda();
        double l1 = objective.l1();
        double share = shareOfConstant(point.gradient());
        if ((lambda == 0 && l1 == 0) || !(share < 1)) {
            return Double.POSITIVE_INFINITY;
        }
        Columns columns = problem.columns();
        double[] model = point.model();
        double scoreBound = objective.scoreBound(model);
        double slopeBound = problem.loss().slopeBound(scoreBound);
        double resolution = 1 / FixedPoint.of(slopeBound, columns.rows()).factor() + Math.ulp(slopeBound);
        int intercepts = objective.penalised();
        double along = 0;
        double alongChange = 0;
        double excesses = 0;
        double strongest = 0;
        for (int feature = 0, i = 0; feature < columns.width(); feature++) {
            double error = resolution * columns.bound(feature);
            for (int k = intercepts; k < intercepts + outputs; k++, i++) {
                double own = point.gradient()[i] - lambda * model[i];
                double dual = (1 - share) * (own - point.gradient()[k] * means[feature])
                        + share * (zeroGradient[i] - zeroGradient[k] * means[feature]);
                double excess = Math.max(0, Math.abs(dual) + error - l1);
                along += model[i] * dual + Math.abs(model[i]) * error;
                alongChange += model[i] * (dual - (1 - share) * own);
                excesses += excess * excess;
                strongest = Math.max(strongest, Math.abs(dual) + error);
            }
        }
        double penalty = objective.penalty(model);
        double loss = point.objective() - penalty;
        double ofLoss = ofLoss(point, share, loss, alongChange);
        double scale = Math.min(1, l1 / strongest);
        double scaled = l1 > 0 ? scale * (ofLoss + along) + (1 - scale) * loss : Double.POSITIVE_INFINITY;
        double unscaled = lambda > 0 ? ofLoss + along + excesses / (2 * lambda) : Double.POSITIVE_INFINITY;
        double rounding = point.resolution() + Math.ulp(scoreBound) * slopeBound;
        double gap = Math.max(0, Math.min(scaled, unscaled) + penalty) + rounding;
        return Double.isNaN(gap) ? Double.POSITIVE_INFINITY : gap;
    }

    /** Returns the loss's part of the gap, before any scaling. */
    private double ofLoss(Point point, double share, double loss, double alongChange) {
        int intercepts = objective.penalised();
        if (problem.loss() instanceof RowLoss.Squared) {
            return point.gradient()[intercepts] * point.gradient()[intercepts] / (4 * mass);
        }
        double gap = share * loss - alongChange;
        for (int k = intercepts; k < intercepts + outputs; k++) {
            gap += (1 - share) * point.gradient()[k] * point.model()[k];
        }
        return Math.max(0, gap);
    }

    /** Returns the least share at which the constant prediction that it takes is still a probability. */
    private double shareOfConstant(double[] gradient) {
        double odds = 0;
        for (int k = objective.penalised(); k < gradient.length && problem.loss() instanceof RowLoss.Classifying; k++) {
            double ofClass = mass / Math.max(2, outputs) - zeroGradient[k];
            if (gradient[k] > 0) {
                odds = Math.max(odds, gradient[k] / Math.max(0, ofClass));
            } else if (gradient[k] < 0 && outputs == 1) {
                odds = -gradient[k] / Math.max(0, mass - ofClass);
            }
        }
        return odds / (1 + odds);
    }
}
