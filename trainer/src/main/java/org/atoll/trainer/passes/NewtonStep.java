package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Newton's step from a model, in the intercept and some of the weights, and the duality gap that it yields.
 *
 * <p>Any slopes α for the rows, which sum to zero if there is an intercept, give a lower bound on the optimum. Take
 * those that the curvatures predict after the step d. If each is a slope that its loss can have, the objective is above
 * that bound by at most {@code dᵀHd + ‖r‖²/2λ}, where r is the gradient, by α, of the weights that the step leaves
 * alone. So with every weight in the step the gap needs no penalty, and with none it needs no Hessian.
 */
public final class NewtonStep {
    /** The relative error of a sum or an elimination in {@link DoubleDouble}s. */
    private static final double ROUNDING = 0x1p-100;

    /** A column whose values span more bits than this may hide its small ones from the sums. */
    private static final int VISIBLE_BITS = 40;

    /** A gradient within this many times its rounding is that of a column which the others determine exactly. */
    private static final double DEPENDENCE_MARGIN = 0x1p16;

    /** A column that loses this many bits to an offset, a twin or an outlier is worth the user's attention. */
    private static final int SUSPECT_BITS = 10;

    /**
     * How far the objective can be above the optimum.
     *
     * @param bound infinite if nothing is known
     * @param farRows whether the step moves some row's score too far for the curvature there to predict its slope
     * @param largestShare the feature that adds the most to the bound
     */
    public record Gap(double bound, boolean farRows, OptionalInt largestShare) {}

    private final Subproblem subproblem;
    private final double lambda;
    private final TermSizesQuery.Sizes sizes;
    private final double objective;
    private final DoubleDouble[] gradient;
    private final DoubleDouble[][] hessian;
    private final double[] gradientErrors;
    private final double[] hessianErrors;
    private final Cholesky factors;
    private final DoubleDouble[] step;

    /** Each variable's part of dᵀHd. */
    private final double[] decrements;

    private NewtonStep(HessianQuery query, HessianQuery.Answer sums, double lambda, boolean intercept) {
        subproblem = query.subproblem();
        sizes = query.sizes();
        this.lambda = lambda;
        gradient = sums.gradient();
        hessian = sums.hessian();
        objective = sums.loss() + penalty(subproblem.model(), lambda);
        int count = subproblem.variables();
        gradientErrors = new double[count];
        hessianErrors = new double[count];
        if (!intercept) {
            // Without curvature it is dropped, and without a gradient that costs nothing.
            gradient[0] = DoubleDouble.ZERO;
            hessian[0][0] = DoubleDouble.ZERO;
        }
        for (int j = intercept ? 0 : 1; j < count; j++) {
            DoubleDouble penalty = DoubleDouble.of(j == 0 ? 0 : lambda);
            gradient[j] =
                    gradient[j].plus(penalty.times(DoubleDouble.of(subproblem.model()[subproblem.place(j)])));
            hessian[j][j] = hessian[j][j].plus(penalty);
            gradientErrors[j] = Math.scalb(ROUNDING + query.resolution(), sizes.gradient(j));
            hessianErrors[j] = Math.sqrt(ROUNDING) * Math.sqrt(hessian[j][j].high())
                    + Math.scalb(Math.sqrt(query.resolution()), sizes.hessianRoot(j));
        }
        factors = new Cholesky(hessian, hessianErrors);
        DoubleDouble[] reduced = factors.forward(gradient);
        step = Arrays.stream(factors.backward(reduced))
                .map(DoubleDouble::negated)
                .toArray(DoubleDouble[]::new);
        decrements = new double[count];
        for (int j = 0; j < count; j++) {
            double size = Math.abs(reduced[j].high()) + factors.combinedError(j, gradientErrors);
            decrements[j] = factors.isDropped(j) ? 0 : size * (size / factors.pivot(j));
        }
    }

    /**
     * Takes two passes. Returns nothing at a model so large that the loss overflows.
     *
     * @param features those whose weights the step may change, in ascending order
     */
    public static Optional<NewtonStep> from(
            double[] model, int[] features, Data data, Columns columns, RowLoss loss, double lambda, boolean intercept)
            throws IOException, InterruptedException {
        Subproblem subproblem = new Subproblem(columns, loss, model, features);
        TermSizesQuery.Sizes sizes = new TermSizesQuery(subproblem).ask(data);
        if (sizes.loss() >= Double.MAX_EXPONENT) {
            return Optional.empty();
        }
        HessianQuery query = new HessianQuery(subproblem, sizes);
        return Optional.of(new NewtonStep(query, query.ask(data), lambda, intercept));
    }

    /** Returns the model from which the step starts. */
    public double[] model() {
        return subproblem.model();
    }

    /** Returns the objective at the model, right to its last few bits whatever cancels in the scores. */
    public double objective() {
        return objective;
    }

    /** Returns the gradient in the form of a model, with zeros for the weights that the step leaves alone. */
    public double[] gradient() {
        return asModel(gradient);
    }

    /** Returns the step in the form of a model. */
    public double[] direction() {
        return asModel(step);
    }

    /** Returns dᵀHd, which is the rate at which the objective falls along the step. */
    public double decrement() {
        return Arrays.stream(decrements).sum();
    }

    /** Takes one pass. */
    public Gap gap(Data data) throws IOException, InterruptedException {
        Columns columns = subproblem.columns();
        // The mean over the rows of curvature × move² is at most the decrement.
        double largestChange = Math.sqrt(subproblem.loss().curvatureBound() * (double) columns.rows() * decrement());
        double[] rounded = Arrays.stream(step).mapToDouble(DoubleDouble::high).toArray();
        DualQuery.Answer dual =
                new DualQuery(subproblem, rounded, Math.scalb(1.0, sizes.gradient(0)) + 2 * largestChange).ask(data);
        double bound = decrements[0] + (factors.isDropped(0) && gradient[0].high() != 0 ? Double.POSITIVE_INFINITY : 0);
        double largestOther = 0;
        double largestShare = 0;
        OptionalInt worst = OptionalInt.empty();
        for (int feature = 0; feature < columns.width(); feature++) {
            int variable = subproblem.variable(feature);
            double share;
            if (variable > 0) {
                share = factors.isDropped(variable) ? shareOfDropped(variable) : decrements[variable];
            } else {
                share = shareOf(dual.gradient()[feature] + lambda * subproblem.model()[feature]);
                largestOther = Math.max(largestOther, columns.bound(feature));
            }
            bound += share;
            if (share > largestShare) {
                largestShare = share;
                worst = OptionalInt.of(feature);
            }
        }
        if (dual.hasOtherFeatures()) {
            double error = shareOf(dual.resolution() * largestOther * Math.sqrt(columns.longestRow()));
            bound += lambda == 0 ? Double.POSITIVE_INFINITY : error + 2 * Math.sqrt(error) * Math.sqrt(bound);
        }
        boolean known = dual.feasible() && !Double.isNaN(bound);
        return new Gap(known ? bound : Double.POSITIVE_INFINITY, !dual.feasible(), worst);
    }

    /** Returns the feature that loses the most precision to an offset, a twin or an outlier, if any does. */
    public OptionalInt suspect() {
        return IntStream.range(1, subproblem.variables())
                .boxed()
                .filter(variable -> lostBits(variable) >= SUSPECT_BITS)
                .max(Comparator.comparingDouble(this::lostBits))
                .stream()
                .mapToInt(subproblem::place)
                .findFirst();
    }

    /** Tells whether a feature of the step has values so far apart that the largest can hide the others' pull. */
    public boolean hasExtremeValues() {
        return IntStream.range(1, subproblem.variables()).anyMatch(variable -> spanBits(variable) > VISIBLE_BITS);
    }

    private static double penalty(double[] model, double lambda) {
        return Arrays.stream(model, 0, model.length - 1)
                .map(weight -> lambda / 2 * weight * weight)
                .sum();
    }

    private double lostBits(int variable) {
        double diagonal = hessian[variable][variable].high();
        double cancelled =
                Math.getExponent(diagonal) - Math.getExponent(Math.max(factors.pivot(variable), ROUNDING * diagonal));
        // Values near zero widen the span too, but do no harm.
        return Math.max(cancelled / 2, Math.min(spanBits(variable), exponent(variable)));
    }

    private int spanBits(int variable) {
        return exponent(variable) + sizes.inverse(variable);
    }

    private int exponent(int variable) {
        return subproblem.columns().exponents()[subproblem.place(variable)];
    }

    private double shareOfDropped(int variable) {
        DoubleDouble residual = gradient[variable];
        double error = factors.combinedError(variable, gradientErrors);
        for (int k = 0; k < step.length; k++) {
            residual = residual.plus(hessian[Math.max(variable, k)][Math.min(variable, k)].times(step[k]));
            error += hessianErrors[variable] * hessianErrors[k] * Math.abs(step[k].high());
        }
        double size = Math.abs(residual.high());
        boolean redundant = lambda == 0 && size <= DEPENDENCE_MARGIN * error && spanBits(variable) <= VISIBLE_BITS;
        return redundant ? 0 : shareOf(size + error);
    }

    /** Returns the most that a weight with this slope can gain, when only the penalty is known to curve. */
    private double shareOf(double slope) {
        return slope == 0 ? 0 : slope * (slope / (2 * lambda));
    }

    private double[] asModel(DoubleDouble[] variables) {
        double[] vector = new double[subproblem.model().length];
        for (int j = 0; j < variables.length; j++) {
            vector[subproblem.place(j)] = variables[j].high();
        }
        return vector;
    }
}
