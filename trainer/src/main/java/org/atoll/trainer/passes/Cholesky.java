package org.atoll.trainer.passes;

import java.util.Arrays;

/**
 * The factors L D Lᵀ of a positive semidefinite matrix. A variable whose pivot is lost in rounding is a combination of
 * the earlier ones as far as the matrix shows. It is <em>dropped</em>: solutions leave it at zero.
 */
final class Cholesky {
    /** A pivot must be this many times its possible error. */
    private static final double MARGIN = 1 << 6;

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
    Cholesky(DoubleDouble[][] matrix, double[] errors) {
        lower = new DoubleDouble[matrix.length][];
        pivots = new DoubleDouble[matrix.length];
        combinations = new double[matrix.length][];
        for (int j = 0; j < matrix.length; j++) {
            DoubleDouble pivot = eliminate(j, matrix[j].clone());
            double error = combinedError(j, errors);
            pivots[j] = pivot.high() > MARGIN * error * error ? pivot : DoubleDouble.ZERO;
        }
    }

    boolean isDropped(int variable) {
        return pivot(variable) == 0;
    }

    /** Returns the part of a variable's diagonal entry that the earlier variables do not explain. */
    double pivot(int variable) {
        return pivots[variable].high();
    }

    /** Returns the error of a variable's entry of L⁻¹ v, given those of v. */
    double combinedError(int variable, double[] errors) {
        double sum = 0;
        for (int k = 0; k <= variable; k++) {
            sum += Math.abs(combinations[variable][k]) * errors[k];
        }
        return sum;
    }

    /** Returns L⁻¹ v. */
    DoubleDouble[] forward(DoubleDouble[] vector) {
        DoubleDouble[] result = vector.clone();
        for (int j = 0; j < result.length; j++) {
            result[j] = result[j].minusProducts(lower[j], result, j);
        }
        return result;
    }

    /** Returns the solution, given {@link #forward} of the right-hand side. */
    DoubleDouble[] backward(DoubleDouble[] vector) {
        DoubleDouble[] result = new DoubleDouble[vector.length];
        Arrays.setAll(result, j -> isDropped(j) ? DoubleDouble.ZERO : vector[j].over(pivots[j]));
        for (int j = result.length - 1; j > 0; j--) {
            for (int k = 0; k < j; k++) {
                result[k] = result[k].minus(lower[j][k].times(result[j]));
            }
        }
        return result;
    }

    /** Fills in row j of L and of its inverse, and returns the pivot. */
    private DoubleDouble eliminate(int j, DoubleDouble[] row) {
        lower[j] = new DoubleDouble[j];
        combinations[j] = new double[j + 1];
        combinations[j][j] = 1;
        for (int k = 0; k < j; k++) {
            row[k] = row[k].minusProducts(lower[k], row, k);
            lower[j][k] = isDropped(k) ? DoubleDouble.ZERO : row[k].over(pivots[k]);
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
