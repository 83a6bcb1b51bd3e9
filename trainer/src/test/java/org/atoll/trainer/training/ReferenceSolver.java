package org.atoll.trainer.training;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import org.atoll.trainer.model.FittedModel;

/**
 * Finds optima in 70 decimal digits, with none of the product's code. With a penalty the best weights are a combination
 * of the rows, so Newton's method needs one unknown for each row and one for the intercept, however wide the data is.
 */
final class ReferenceSolver {
    private static final MathContext DIGITS = new MathContext(70);
    private static final int MAX_STEPS = 500;

    private final AwkwardProblem problem;
    private final int rows;
    private final BigDecimal[][] values;

    /** The rows' inner products, each followed by a 1 for the intercept. */
    private final BigDecimal[][] kernel;

    ReferenceSolver(AwkwardProblem problem) {
        this.problem = problem;
        rows = problem.labels().length;
        values = Arrays.stream(problem.values()).map(ReferenceSolver::exact).toArray(BigDecimal[][]::new);
        kernel = new BigDecimal[rows][rows + 1];
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j <= i; j++) {
                kernel[i][j] = dot(values[i], values[j]);
                kernel[j][i] = kernel[i][j];
            }
            kernel[i][rows] = ONE;
        }
    }

    double objective(FittedModel model) {
        BigDecimal[] weights = exact(Arrays.copyOf(model.weights(), values[0].length));
        BigDecimal intercept = new BigDecimal(Arrays.stream(model.intercepts()).sum());
        return objective(
                Arrays.stream(values)
                        .map(row -> dot(row, weights).add(intercept))
                        .toArray(BigDecimal[]::new),
                dot(weights, weights));
    }

    double optimum() {
        BigDecimal[] unknowns = exact(new double[rows + 1]);
        for (int step = 0; step < MAX_STEPS; step++) {
            BigDecimal[] scores = scores(unknowns);
            BigDecimal[] next = solve(newtonEquations(scores));
            if (hasSettled(scores, scores(next))) {
                return objective(next);
            }
            double limit = objective(unknowns) * (1 + 1e-14);
            while (objective(next) > limit) {
                for (int i = 0; i <= rows; i++) {
                    next[i] = next[i].add(unknowns[i]).divide(BigDecimal.valueOf(2), DIGITS);
                }
            }
            unknowns = next;
        }
        throw new AssertionError("The reference did not settle on " + problem);
    }

    /** Rows far on the right side of the boundary, before the step and after it, may move as they like. */
    private boolean hasSettled(BigDecimal[] before, BigDecimal[] after) {
        for (int i = 0; i < rows; i++) {
            boolean idle = problem.logistic() && slope(i, before[i]) == 0 && slope(i, after[i]) == 0;
            if (!idle && Math.abs(after[i].subtract(before[i]).doubleValue()) > 1e-7) {
                return false;
            }
        }
        return true;
    }

    /** For each row, n λ a + slope + curvature × (new score - score) = 0. With an intercept, the a sum to zero. */
    private BigDecimal[][] newtonEquations(BigDecimal[] scores) {
        BigDecimal[][] equations = new BigDecimal[rows + 1][];
        for (int i = 0; i < rows; i++) {
            double slope = slope(i, scores[i]);
            BigDecimal curvature = BigDecimal.valueOf(problem.logistic() ? Math.abs(slope) * (1 - Math.abs(slope)) : 2);
            equations[i] = Arrays.copyOf(kernel[i], rows + 2);
            for (int j = 0; j <= rows; j++) {
                equations[i][j] = kernel[i][j].multiply(curvature, DIGITS);
            }
            equations[i][i] = equations[i][i].add(BigDecimal.valueOf(rows * problem.lambda()));
            equations[i][rows + 1] = curvature.multiply(scores[i]).subtract(BigDecimal.valueOf(slope), DIGITS);
        }
        double[] last = new double[rows + 2];
        Arrays.fill(last, problem.intercept() ? 0 : rows, problem.intercept() ? rows : rows + 1, 1);
        equations[rows] = exact(last);
        return equations;
    }

    private BigDecimal[] scores(BigDecimal[] unknowns) {
        return Arrays.stream(kernel).map(row -> dot(row, unknowns)).toArray(BigDecimal[]::new);
    }

    private double objective(BigDecimal[] unknowns) {
        BigDecimal[] scores = scores(unknowns);
        return objective(
                scores,
                dot(Arrays.stream(scores).map(unknowns[rows].negate()::add).toArray(BigDecimal[]::new), unknowns));
    }

    private double objective(BigDecimal[] scores, BigDecimal squaredNorm) {
        double sum = 0;
        for (int i = 0; i < rows; i++) {
            double margin = problem.labels()[i] * scores[i].doubleValue();
            sum += problem.logistic()
                    ? Math.max(0, -margin) + Math.log1p(Math.exp(-Math.abs(margin)))
                    : Math.pow(slope(i, scores[i]) / 2, 2);
        }
        return sum / rows + problem.lambda() / 2 * squaredNorm.doubleValue();
    }

    private double slope(int row, BigDecimal score) {
        double label = problem.labels()[row];
        return problem.logistic()
                ? -label / (1 + Math.exp(label * score.doubleValue()))
                : 2 * score.subtract(new BigDecimal(label)).doubleValue();
    }

    /** Gaussian elimination with partial pivoting. Each equation ends with its right-hand side. */
    private static BigDecimal[] solve(BigDecimal[][] equations) {
        int count = equations.length;
        for (int k = 0; k < count; k++) {
            int column = k;
            Arrays.sort(equations, k, count, (a, b) -> b[column].abs().compareTo(a[column].abs()));
            for (int i = k + 1; i < count; i++) {
                BigDecimal factor = equations[i][k].divide(equations[k][k], DIGITS);
                for (int j = k + 1; j <= count; j++) {
                    equations[i][j] = equations[i][j].subtract(factor.multiply(equations[k][j]), DIGITS);
                }
            }
        }
        BigDecimal[] solution = exact(new double[count]);
        for (int k = count - 1; k >= 0; k--) {
            solution[k] =
                    equations[k][count].subtract(dot(solution, equations[k])).divide(equations[k][k], DIGITS);
        }
        return solution;
    }

    private static BigDecimal dot(BigDecimal[] a, BigDecimal[] b) {
        BigDecimal sum = ZERO;
        for (int i = 0; i < a.length; i++) {
            if (a[i].signum() != 0 && b[i].signum() != 0) {
                sum = sum.add(a[i].multiply(b[i]), DIGITS);
            }
        }
        return sum;
    }

    private static BigDecimal[] exact(double[] values) {
        return Arrays.stream(values).mapToObj(BigDecimal::new).toArray(BigDecimal[]::new);
    }
}
