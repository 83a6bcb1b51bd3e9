package org.atoll.trainer.solver;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.DoubleDouble;

/**
 * The factors L D Lᵀ of the part of a positive semidefinite matrix that some variables have. One whose pivot is lost
 * in rounding is a combination of the earlier ones as far as the matrix shows. It is <em>dropped</em>: solutions leave
 * it at zero, as they do the variables that were not chosen.
 */
final class Cholesky {
    /** A pivot must be this many times its possible error. */
    private static final double MARGIN = 1 << 6;

    private final int[] chosen;

    /** Each variable's place among the chosen, or -1. The other arrays go by those places. */
    private final int[] places;

    private final DoubleDouble[][] lower;
    private final DoubleDouble[] pivots;

    /** The inverse of L: row j is the combination of variables whose curvature is pivot j. */
    private final double[][] combinations;

    /**
     * Factors a matrix.
     *
     * @param matrix its lower triangle
     * @param errors entry (j, k) is off by at most {@code errors[j] * errors[k]}
     */
    Cholesky(DoubleDouble[][] matrix, double[] errors, boolean[] isChosen) {
        chosen = IntStream.range(0, matrix.length).filter(j -> isChosen[j]).toArray();
        places = new int[matrix.length];
        Arrays.fill(places, -1);
        lower = new DoubleDouble[chosen.length][];
        pivots = new DoubleDouble[chosen.length];
        combinations = new double[chosen.length][];
        for (int j = 0; j < chosen.length; j++) {
            places[chosen[j]] = j;
            DoubleDouble pivot = eliminate(j, gather(matrix[chosen[j]], j + 1));
            double error = combinedError(chosen[j], errors);
            pivots[j] = pivot.high() > MARGIN * error * error ? pivot : DoubleDouble.ZERO;
        }
    }

    /** Returns the part of a variable's diagonal entry that the earlier ones do not explain; 0 if it is not solved. */
    double pivot(int variable) {
        return places[variable] < 0 ? 0 : pivots[places[variable]].high();
    }

    /** Returns the error of a variable's entry of L⁻¹ v, given those of v. */
    double combinedError(int variable, double[] errors) {
        int j = places[variable];
        double sum = j < 0 ? errors[variable] : 0;
        for (int k = 0; k <= j; k++) {
            sum += Math.abs(combinations[j][k]) * errors[chosen[k]];
        }
        return sum;
    }

    /** Returns the vector that the matrix turns into this one. */
    DoubleDouble[] solve(DoubleDouble[] vector) {
        DoubleDouble[] result = forward(vector);
        Arrays.setAll(result, j -> pivots[j].high() == 0 ? DoubleDouble.ZERO : result[j].over(pivots[j]));
        return backward(result);
    }

    /**
     * Returns a direction without curvature along which a gradient rises. It is zero if no dropped variable has a slope
     * of its own that is above the margin times its error.
     */
    DoubleDouble[] flatAscent(DoubleDouble[] gradient, double[] errors, double margin) {
        DoubleDouble[] slopes = forward(gradient);
        for (int j = 0; j < slopes.length; j++) {
            boolean rises =
                    pivots[j].high() == 0 && Math.abs(slopes[j].high()) > margin * combinedError(chosen[j], errors);
            slopes[j] = rises ? slopes[j] : DoubleDouble.ZERO;
        }
        return backward(slopes);
    }

    /** Returns L⁻¹ v, by place. */
    private DoubleDouble[] forward(DoubleDouble[] vector) {
        DoubleDouble[] result = gather(vector, chosen.length);
        for (int j = 0; j < result.length; j++) {
            result[j] = result[j].minusProducts(lower[j], result, j);
        }
        return result;
    }

    /** Takes a vector by place, which it overwrites, and returns L⁻ᵀ times it, by variable. */
    private DoubleDouble[] backward(DoubleDouble[] vector) {
        DoubleDouble[] result = DoubleDouble.zeros(places.length);
        for (int j = vector.length - 1; j >= 0; j--) {
            result[chosen[j]] = vector[j];
            for (int k = 0; k < j; k++) {
                vector[k] = vector[k].minus(lower[j][k].times(vector[j]));
            }
        }
        return result;
    }

    private DoubleDouble[] gather(DoubleDouble[] vector, int count) {
        DoubleDouble[] some = new DoubleDouble[count];
        Arrays.setAll(some, j -> vector[chosen[j]]);
        return some;
    }

    /** Fills in row j of L and of its inverse, and returns the pivot. */
    private DoubleDouble eliminate(int j, DoubleDouble[] row) {
        lower[j] = new DoubleDouble[j];
        combinations[j] = new double[j + 1];
        combinations[j][j] = 1;
        for (int k = 0; k < j; k++) {
            row[k] = row[k].minusProducts(lower[k], row, k);
            lower[j][k] = pivots[k].high() == 0 ? DoubleDouble.ZERO : row[k].over(pivots[k]);
            subtract(lower[j][k].high(), combinations[k], combinations[j]);
        }
        return row[j].minusProducts(lower[j], row, j);
    }

    private static void subtract(double factor, double[] values, double[] from) {
        for (int i = 0; i < values.length; i++) {
            from[i] -= factor * values[i];
        }
    }
}
