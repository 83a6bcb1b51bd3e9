package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.NewtonStep;

/** Newton's method, which bounds any model's distance from the optimum, and takes the steps on narrow data. */
final class Newton {
    /** Data is narrow if no more features than this occur. Its Hessian is then a message of at most 0.8 MB. */
    static final int MAX_FEATURES = 256;

    /** The Hessian of rows no longer than this is cheap enough to use from the start. */
    private static final int SHORT_ROW = 16;

    /** About how many steps it needs. Each costs about a pass for every value of a row. */
    private static final int USUAL_STEPS = 8;

    /** The penalty alone bounds the gap poorly in columns of large values, so this many of them get a Hessian. */
    private static final int MAX_LARGE_FEATURES = 32;

    private static final double LARGE = 16;

    /** A model with its Newton step and its gap. */
    record Check(NewtonStep step, NewtonStep.Gap gap) {
        boolean isWithin(double tolerance) {
            return step.objective() == 0 || gap.bound() <= tolerance * (step.objective() - gap.bound());
        }

        double resolution() {
            return Objective.ROUNDING * step.objective();
        }

        Point point() {
            return new Point(step.model(), step.objective(), resolution(), step.gradient());
        }

        OptionalInt trouble() {
            return step.suspect().isPresent() ? step.suspect() : gap.largestShare();
        }
    }

    private final Problem problem;
    private final Data data;
    private final int[] largeFeatures;

    /** The features that occur; of wide data, only one too many. */
    private final int[] allFeatures;

    Newton(Problem problem, Data data) {
        this.problem = problem;
        this.data = data;
        Columns columns = problem.columns();
        allFeatures = IntStream.range(0, columns.width())
                .filter(feature -> columns.exponents()[feature] > -Columns.EXPONENT_LIMIT)
                .limit(MAX_FEATURES + 1)
                .toArray();
        largeFeatures = largest(columns);
    }

    boolean isNarrow() {
        return allFeatures.length <= MAX_FEATURES;
    }

    /** Tells whether this many iterations of L-BFGS have cost what Newton's method would. */
    boolean isCheaperAfter(int iterations) {
        int longestRow = problem.columns().longestRow();
        return isNarrow() && (longestRow <= SHORT_ROW || iterations >= USUAL_STEPS * longestRow);
    }

    /** Takes three passes, which cost about what a gradient's does. */
    Check checkCheaply(double[] model) throws IOException, InterruptedException {
        return check(step(model, largeFeatures).orElseThrow(Training::overflowingState));
    }

    /** Takes three passes over narrow data, one of them for the whole Hessian. */
    Check checkFully(double[] model) throws IOException, InterruptedException {
        return check(step(model, allFeatures).orElseThrow(Training::overflowingState));
    }

    /** Searches along a check's step, and returns the next step from a better model if it finds one. */
    Optional<NewtonStep> search(Check from) throws IOException, InterruptedException {
        double rate = from.step.decrement();
        double[] direction = from.step.direction();
        // A row with a huge value holds its column still until its loss is far below the objective's rounding. Whole
        // steps get there, though none of them gains anything that shows.
        boolean blind = from.gap.farRows();
        for (double length = 1; Double.isFinite(rate) && (blind || length * rate > from.resolution()); length /= 4) {
            double[] model = Vectors.sum(from.step.model(), length, direction);
            if (Arrays.equals(model, from.step.model())) {
                break;
            }
            double needed = Lbfgs.SUFFICIENT * length * rate - (blind ? from.resolution() : 0);
            Optional<NewtonStep> trial = step(model, isNarrow() ? allFeatures : largeFeatures);
            if (trial.isPresent() && from.step.objective() - trial.get().objective() >= needed) {
                return trial;
            }
            blind = false;
        }
        return Optional.empty();
    }

    /** Takes one pass. */
    Check check(NewtonStep step) throws IOException, InterruptedException {
        return new Check(step, step.gap(data));
    }

    private Optional<NewtonStep> step(double[] model, int[] features) throws IOException, InterruptedException {
        Settings settings = problem.settings();
        return NewtonStep.from(
                model, features, data, problem.columns(), problem.loss(), settings.lambda(), settings.intercept());
    }

    private static int[] largest(Columns columns) {
        PriorityQueue<Integer> largest = new PriorityQueue<>(
                Comparator.<Integer>comparingDouble(columns::bound).thenComparing(Comparator.reverseOrder()));
        for (int feature = 0; feature < columns.width(); feature++) {
            if (columns.bound(feature) > LARGE && largest.add(feature) && largest.size() > MAX_LARGE_FEATURES) {
                largest.remove();
            }
        }
        return largest.stream().mapToInt(feature -> feature).sorted().toArray();
    }
}
