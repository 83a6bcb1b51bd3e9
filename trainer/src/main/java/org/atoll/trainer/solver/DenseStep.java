package org.atoll.trainer.solver;

import java.util.Arrays;
import org.atoll.trainer.passes.DoubleDouble;

/**
 * The step in the dense variables that is best for a quadratic plus the L1 penalty, by the active-set method. A
 * variable is either <em>free</em>, on one side of zero, or held at zero. The method solves for the free ones, holds
 * any that reaches zero on the way, and frees those that are pulled harder than they are held. Without an L1 penalty
 * all are free, and it is one solve.
 */
final class DenseStep {
    /** A slope within this many times its rounding is that of a column which the others determine exactly. */
    private static final double DEPENDENCE_MARGIN = 0x1p16;

    /** Each round frees or holds a variable, and one seldom changes twice. */
    private static final int ROUNDS_PER_VARIABLE = 8;

    /** A step, and the variables that are free after it. */
    private record Move(DoubleDouble[] step, boolean[] free) {}

    private final DenseHessian hessian;
    private final DoubleDouble[] gradient;
    private final boolean[] free;

    /** The slope of each free variable's L1 penalty. */
    private final double[] penaltySlopes;

    private DoubleDouble[] step;
    private boolean solved;

    /** Takes the smooth part's gradient. */
    DenseStep(DenseHessian hessian, DoubleDouble[] gradient) {
        this.hessian = hessian;
        this.gradient = gradient;
        step = DoubleDouble.zeros(hessian.size());
        free = new boolean[step.length];
        penaltySlopes = new double[step.length];
        for (int j = 0; j < step.length; j++) {
            double l1 = hessian.penalty(j).l1();
            free[j] = l1 > 0 ? hessian.weight(j) != 0 : !hessian.isRedundant(j);
            penaltySlopes[j] = Math.copySign(l1, hessian.weight(j));
        }
        double least = Double.POSITIVE_INFINITY;
        for (int round = 0; round <= ROUNDS_PER_VARIABLE * step.length && !solved; round++) {
            if (solveForFree()) {
                // If the variables that were freed have gained nothing, their pull was only rounding.
                double reached = change();
                solved = reached >= least || !freeMore();
                least = reached;
            }
        }
    }

    /** Returns the step by variable. */
    double[] rounded() {
        return Arrays.stream(step).mapToDouble(DoubleDouble::high).toArray();
    }

    /** Returns the factors for the variables that are free after the step. */
    Cholesky factors() {
        return hessian.factors(free);
    }

    /** Returns what the step changes of the quadratic plus the penalty. */
    double change() {
        return changeBy(step);
    }

    /** Returns what it changes to first order under some gradient, with the L1 penalty's whole change. */
    double linearChange(DoubleDouble[] slopes) {
        return linearChange(slopes, step);
    }

    /**
     * Returns these variables' part of the duality gap, which {@link DualityGap} explains.
     *
     * @param objective the whole, which bounds the optimum's penalty
     */
    double gap(double objective) {
        Cholesky factors = factors();
        DoubleDouble[] slopes = slopes();
        double[] errors = hessian.errorsAfter(step);
        double hidden = 0;
        double unsolved = 0;
        for (int j = 0; j < step.length; j++) {
            if (factors.pivot(j) > 0) {
                double error = factors.combinedError(j, hessian.gradientErrors());
                hidden += error * (error / factors.pivot(j));
            } else if (!hessian.isRedundant(j)) {
                unsolved += gain(j, Math.abs(slopes[j].high()), factors.combinedError(j, errors), objective);
            }
        }
        double root = Math.sqrt(Math.max(0, -linearChange(gradient))) + Math.sqrt(hidden);
        return solved ? root * root + unsolved : Double.POSITIVE_INFINITY;
    }

    /** Returns the most that a variable which is dropped or held can gain, when only its penalty is known to curve. */
    private double gain(int j, double slope, double error, double objective) {
        Penalty penalty = hessian.penalty(j);
        double excess = slope + error - (free[j] ? 0 : penalty.l1());
        boolean dependent = penalty.isNone() && slope <= DEPENDENCE_MARGIN * error && !hessian.hasExtremeValues(j);
        return excess <= 0 || dependent
                ? 0
                : Math.min(excess * (excess / (2 * penalty.lambda())), 2 * objective * (excess / penalty.l1()));
    }

    /** Moves towards the best step for the free variables, and tells whether it got there. */
    private boolean solveForFree() {
        Cholesky factors = factors();
        DoubleDouble[] slopes = slopes();
        // Where columns determine each other, the penalty alone may fall until one of their weights is zero.
        DoubleDouble[] flat = factors.flatAscent(slopes, hessian.errorsAfter(step), DEPENDENCE_MARGIN);
        if (Double.isFinite(firstZero(flat))) {
            take(against(flat, firstZero(flat)));
            return false;
        }
        DoubleDouble[] ascent = factors.solve(slopes);
        double reach = firstZero(ascent);
        Move whole = against(ascent, 1);
        if (reach > 1) {
            take(whole);
            return true;
        }
        // Holding all that cross zero at once saves rounds, unless their columns were cancelling each other.
        Move partial = against(ascent, reach);
        take(reach > 0 && changeBy(whole.step) < changeBy(partial.step) ? whole : partial);
        return false;
    }

    /** Frees the variables that are pulled harder than they are held, and tells whether there were any. */
    private boolean freeMore() {
        DoubleDouble[] slopes = slopes();
        double[] errors = hessian.errorsAfter(step);
        Cholesky factors = factors();
        boolean any = false;
        for (int j = 0; j < step.length; j++) {
            double l1 = hessian.penalty(j).l1();
            if (!free[j] && l1 > 0 && Math.abs(slopes[j].high()) > l1 + factors.combinedError(j, errors)) {
                free[j] = true;
                penaltySlopes[j] = -Math.copySign(l1, slopes[j].high());
                any = true;
            }
        }
        return any;
    }

    /** Returns the gradient after the step, with the L1 penalty of the free variables. */
    private DoubleDouble[] slopes() {
        DoubleDouble[] slopes = hessian.after(gradient, step);
        Arrays.setAll(slopes, j -> free[j] ? slopes[j].plus(DoubleDouble.of(penaltySlopes[j])) : slopes[j]);
        return slopes;
    }

    /** Returns how far one can go against a direction until a variable under the L1 penalty is zero. */
    private double firstZero(DoubleDouble[] direction) {
        double first = Double.POSITIVE_INFINITY;
        for (int j = 0; j < step.length; j++) {
            first = Math.min(first, reach(j, direction));
        }
        return first;
    }

    private double reach(int j, DoubleDouble[] direction) {
        return free[j] && penaltySlopes[j] != 0 && Math.signum(direction[j].high()) == Math.signum(penaltySlopes[j])
                ? Math.max(0, weightAfter(j, step).high() / direction[j].high())
                : Double.POSITIVE_INFINITY;
    }

    /** Returns the step after going so far against a direction, in which each variable stops at zero. */
    private Move against(DoubleDouble[] direction, double length) {
        Move move = new Move(new DoubleDouble[step.length], free.clone());
        for (int j = 0; j < step.length; j++) {
            boolean stops = reach(j, direction) <= length;
            move.step[j] = stops ? DoubleDouble.of(-hessian.weight(j)) : step[j].minus(direction[j].times(length));
            move.free[j] &= !stops;
        }
        return move;
    }

    private void take(Move move) {
        step = move.step;
        System.arraycopy(move.free, 0, free, 0, free.length);
    }

    private double changeBy(DoubleDouble[] any) {
        DoubleDouble[] half = Arrays.stream(any).map(each -> each.times(0.5)).toArray(DoubleDouble[]::new);
        return linearChange(hessian.after(gradient, half), any);
    }

    private double linearChange(DoubleDouble[] slopes, DoubleDouble[] any) {
        DoubleDouble sum = DoubleDouble.ZERO;
        for (int j = 0; j < any.length; j++) {
            DoubleDouble weight = weightAfter(j, any);
            DoubleDouble growth =
                    weight.times(Math.signum(weight.high())).minus(DoubleDouble.of(Math.abs(hessian.weight(j))));
            sum = sum.plus(slopes[j].times(any[j]))
                    .plus(growth.times(hessian.penalty(j).l1()));
        }
        return sum.high();
    }

    private DoubleDouble weightAfter(int j, DoubleDouble[] any) {
        return any[j].plus(DoubleDouble.of(hessian.weight(j)));
    }
}
