package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.DenseFeatures;
import org.atoll.trainer.passes.DoubleDouble;
import org.atoll.trainer.passes.HessianQuery;
import org.atoll.trainer.passes.TermSizesQuery;

/**
 * The gradient and the Hessian of the objective's smooth part in the weights of the dense features, with bounds on
 * their errors. Those weights are its <em>variables</em>, numbered by feature and within that by score.
 */
final class DenseHessian {
    /** The relative error of a sum or an elimination in {@link DoubleDouble}s. */
    private static final double ROUNDING = 0x1p-100;

    /** A column whose values span more bits than this may hide its small ones from the sums. */
    private static final int VISIBLE_BITS = 40;

    /** A column that loses this many bits to an offset, a twin or an outlier is worth the user's attention. */
    private static final int SUSPECT_BITS = 10;

    /** A row whose huge value holds a column still has its score changed by about 1 in each step. */
    private static final double NOTICEABLE = 0.01;

    private final Objective objective;
    private final DenseFeatures features;
    private final double[] model;
    private final TermSizesQuery.Sizes sizes;
    private final DoubleDouble[] gradient;
    private final DoubleDouble[][] lower;
    private final double[] gradientErrors;
    private final double[] hessianErrors;

    // The latest factors, which the next step usually needs again.
    private boolean[] factored = {};
    private Cholesky factors;

    /** Takes two passes, unless there are no features. */
    DenseHessian(Objective objective, Point point, DenseFeatures features) throws IOException, InterruptedException {
        this.objective = objective;
        this.features = features;
        model = point.model();
        sizes = features.count() == 0
                ? new TermSizesQuery.Sizes(new short[0])
                : new TermSizesQuery(point.expansion(), features).ask(objective.data());
        HessianQuery.Answer sums = features.count() == 0
                ? new HessianQuery.Answer(new DoubleDouble[0], new DoubleDouble[0][], 0)
                : new HessianQuery(point.expansion(), features, sizes).ask(objective.data());
        gradient = sums.gradient();
        lower = sums.hessian();
        gradientErrors = new double[size()];
        hessianErrors = new double[size()];
        for (int j = 0; j < size(); j++) {
            DoubleDouble lambda = DoubleDouble.of(penalty(j).lambda());
            gradient[j] = gradient[j].plus(lambda.times(weight(j)));
            lower[j][j] = lower[j][j].plus(lambda);
            gradientErrors[j] = Math.scalb(ROUNDING + sums.resolution(), sizes.gradient(number(j)))
                    + ROUNDING * (penalty(j).l1() + Math.abs(lambda.high() * weight(j)));
            hessianErrors[j] = Math.sqrt(ROUNDING) * Math.sqrt(diagonal(j))
                    + Math.scalb(Math.sqrt(sums.resolution()), sizes.hessianRoot(number(j)));
        }
        factors = new Cholesky(new DoubleDouble[0][], hessianErrors, factored);
    }

    DenseFeatures features() {
        return features;
    }

    /** Returns the number of variables. */
    int size() {
        return gradient.length;
    }

    /** Returns a variable's place in a model. */
    int place(int variable) {
        return feature(variable) * objective.outputs() + variable % objective.outputs();
    }

    double weight(int variable) {
        return model[place(variable)];
    }

    Penalty penalty(int variable) {
        return objective.penaltyOf(place(variable));
    }

    /** Tells whether it is an unpenalised weight of softmax's last class, for which the other classes' can stand in. */
    boolean isRedundant(int variable) {
        int outputs = objective.outputs();
        return outputs > 1
                && variable % outputs == outputs - 1
                && penalty(variable).isNone();
    }

    DoubleDouble[] gradient() {
        return gradient.clone();
    }

    double[] gradientErrors() {
        return gradientErrors;
    }

    /** Returns a gradient as it is after a step. */
    DoubleDouble[] after(DoubleDouble[] slopes, DoubleDouble[] step) {
        DoubleDouble[] result = slopes.clone();
        for (int k = 0; k < size(); k++) {
            for (int j = 0; j < size() && step[k].high() != 0; j++) {
                result[j] = result[j].plus(lower[Math.max(j, k)][Math.min(j, k)].times(step[k]));
            }
        }
        return result;
    }

    /** Returns the errors of that. */
    double[] errorsAfter(DoubleDouble[] step) {
        double ofStep = errorOf(step);
        double[] errors = new double[size()];
        Arrays.setAll(errors, j -> gradientErrors[j] + hessianErrors[j] * ofStep);
        return errors;
    }

    /** Returns a bound on the root of dᵀHd. */
    double norm(double[] step) {
        DoubleDouble[] exact = Arrays.stream(step).mapToObj(DoubleDouble::of).toArray(DoubleDouble[]::new);
        return Math.sqrt(Math.abs(Vectors.dot(exact, after(DoubleDouble.zeros(size()), exact)))) + errorOf(exact);
    }

    double diagonal(int variable) {
        return lower[variable][variable].high();
    }

    /** Returns a bound on the root of a dense feature's curvature, for any score. */
    double curvatureRoot(int number) {
        return IntStream.range(number * objective.outputs(), (number + 1) * objective.outputs())
                .mapToDouble(j -> Math.sqrt(diagonal(j)) + hessianErrors[j])
                .max()
                .orElseThrow();
    }

    /** Returns the factors for some of the variables. */
    Cholesky factors(boolean[] chosen) {
        if (!Arrays.equals(chosen, factored)) {
            factored = chosen.clone();
            factors = new Cholesky(lower, hessianErrors, factored);
        }
        return factors;
    }

    /** Tells whether a variable has values so far apart that the largest can hide the others' pull. */
    boolean hasExtremeValues(int variable) {
        return spanBits(variable) > VISIBLE_BITS;
    }

    /** Tells whether a move, in the form of a model, noticeably changes a score through such a variable. */
    boolean movesExtremeValues(double[] move) {
        return IntStream.range(0, size())
                .anyMatch(j -> hasExtremeValues(j) && Math.scalb(Math.abs(move[place(j)]), exponent(j)) > NOTICEABLE);
    }

    /** Returns the most bits that lie between a feature's largest value and its smallest. */
    int widestSpanBits() {
        return IntStream.range(0, size()).map(this::spanBits).max().orElse(0);
    }

    /** Bounds how far rounding the weights raises the objective, which shows where they cancel. */
    double costOfRounding() {
        double root = 0;
        for (int j = 0; j < size(); j++) {
            root += Math.sqrt(diagonal(j)) * Math.ulp(weight(j));
        }
        return root * root;
    }

    /** Returns the feature that loses the most precision to an offset, a twin or an outlier, if any does. */
    OptionalInt suspect() {
        // The classes' weights of one feature determine each other, so the first class speaks for all.
        boolean[] firstClass = new boolean[size()];
        for (int j = 0; j < size(); j += objective.outputs()) {
            firstClass[j] = true;
        }
        Cholesky all = factors(firstClass);
        return IntStream.range(0, size())
                .filter(j -> firstClass[j] && feature(j) < objective.columns().width())
                .filter(j -> lostBits(j, all) >= SUSPECT_BITS)
                .boxed()
                .max(Comparator.comparingInt(j -> lostBits(j, all)))
                .stream()
                .mapToInt(this::feature)
                .findFirst();
    }

    private double errorOf(DoubleDouble[] step) {
        double sum = 0;
        for (int j = 0; j < size(); j++) {
            sum += hessianErrors[j] * Math.abs(step[j].high());
        }
        return sum;
    }

    private int lostBits(int variable, Cholesky all) {
        double diagonal = diagonal(variable);
        int cancelled =
                Math.getExponent(diagonal) - Math.getExponent(Math.max(all.pivot(variable), ROUNDING * diagonal));
        // Values near zero widen the span too, but do no harm.
        return Math.max(cancelled / 2, Math.min(spanBits(variable), exponent(variable)));
    }

    private int spanBits(int variable) {
        return exponent(variable) + sizes.inverse(number(variable));
    }

    private int exponent(int variable) {
        int feature = feature(variable);
        return feature < objective.columns().width() ? objective.columns().exponents()[feature] : 1;
    }

    private int number(int variable) {
        return variable / objective.outputs();
    }

    private int feature(int variable) {
        return features.feature(number(variable), objective.columns());
    }
}
