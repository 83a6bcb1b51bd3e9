package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.solver.Curvatures;

/**
 * Makes the penalties of {@code --lambda auto}, and tells whether the best of some penalties is at their edge.
 *
 * <p>An L2 penalty halves a weight when it equals the loss's curvature along that feature, so the path is measured in
 * curvatures. The labels' unit has no part in it: it scales the squared error and the penalty alike.
 */
public final class PenaltyPath {
    /** The most penalties that a path has. */
    public static final int MAX_LENGTH = 25;

    /** The strongest penalty, over the largest curvature. It leaves about a hundredth of any weight. */
    private static final double STRONGEST = 100;

    // The weakest penalty, over the curvature that one row gives the smallest feature. A regression's labels may have
    // next to no noise, whereas classes that can be separated only get slower to fit.
    private static final double WEAKEST_FOR_CLASSES = 1e-2;
    private static final double WEAKEST_FOR_REGRESSION = 1e-4;

    /** LIBSVM rows have many features, and one in so many of them is too small to lengthen the path for. */
    private static final int SMALLEST_ONE_IN = 20;

    /** A feature is rare if the square of its largest value is so many times its mean square. */
    private static final double RARE = 32;

    /** Of two values, the best is always at an edge. */
    private static final int LEAST_WITH_EDGES = 3;

    /** A gain of less than this share of the held-out loss is not worth another search. */
    private static final double NEGLIGIBLE_GAIN = 1e-4;

    private PenaltyPath() {}

    /**
     * Takes a few passes, and returns L2 penalties in descending order.
     *
     * @param observations how many rows there are, with their copies
     */
    static List<Double> of(Problem problem, Data data, double observations) throws IOException, InterruptedException {
        Columns columns = problem.columns();
        Curvatures first = problem.objective(data).firstCurvatures();
        // Under softmax all classes start alike, so the first speaks for them.
        int outputs = problem.outputs();
        double[] squares = IntStream.rangeClosed(0, columns.width())
                .mapToDouble(feature -> first.diagonal(feature * outputs))
                .toArray();
        double ofOne = squares[columns.width()];
        double[] curvatures = IntStream.range(0, columns.width())
                .mapToDouble(
                        feature -> problem.settings().intercept() ? first.centred(feature * outputs) : squares[feature])
                .toArray();
        // Each row's term is cut short in fixed point, so that a constant seems to vary by about this much.
        double rounding = 0x1p-44 + 0x1p-54 * (double) columns.rows();
        int[] varying = IntStream.range(0, columns.width())
                .filter(feature -> curvatures[feature] > rounding * squares[feature])
                .toArray();
        if (varying.length == 0) {
            return List.of(1.0);
        }
        double largest = IntStream.of(varying)
                .mapToDouble(feature -> curvatures[feature])
                .max()
                .orElseThrow();
        // A rare feature is not a small one, so it gets the curvature that it would have if every row had it.
        double[] sizes = IntStream.of(varying)
                .mapToDouble(feature -> {
                    double value = columns.bound(feature) / 2;
                    double rarity = ofOne * value * value / squares[feature];
                    return curvatures[feature] * (rarity > RARE ? rarity : 1);
                })
                .sorted()
                .toArray();
        double smallest = sizes[problem.names() instanceof NamedFeatures ? 0 : sizes.length / SMALLEST_ONE_IN];
        double weakest = problem.settings().loss().isRegression() ? WEAKEST_FOR_REGRESSION : WEAKEST_FOR_CLASSES;
        return roundNumbers(STRONGEST * largest, weakest * Math.min(smallest / observations, largest));
    }

    /** Returns numbers such as 1, 0.3 and 0.1 that span a range, or only powers of ten if those would be too many. */
    private static List<Double> roundNumbers(double highest, double lowest) {
        // These count halves of a power of ten.
        int top = 2 * (int) Math.round(StrictMath.log10(highest));
        int bottom = 2 * (int) Math.round(StrictMath.log10(lowest));
        int span = top - bottom;
        int step = span < MAX_LENGTH ? 1 : 2 * ((span - 1) / (2 * (MAX_LENGTH - 1)) + 1);
        return IntStream.iterate(top, half -> half > bottom - step, half -> half - step)
                .mapToObj(half -> Double.valueOf((half % 2 == 0 ? "1e" : "3e") + Math.floorDiv(half, 2)))
                .toList();
    }

    /** Returns the result with the lowest loss. Of equals it is the first, which has the strongest penalty. */
    static Search.Result best(List<Search.Result> path) {
        return Collections.min(path, Comparator.comparingDouble(Search.Result::loss));
    }

    /** Returns what to tell the user if the best penalty is the strongest or the weakest, and could be more so. */
    public static Optional<String> edge(List<Search.Result> path) {
        return edge(path, "--lambda", Search.Result::lambda, Search.Result::l1)
                .or(() -> edge(path, "--l1", Search.Result::l1, Search.Result::lambda));
    }

    private static Optional<String> edge(
            List<Search.Result> path,
            String option,
            ToDoubleFunction<Search.Result> penalty,
            ToDoubleFunction<Search.Result> other) {
        double[] tried = path.stream().mapToDouble(penalty).distinct().sorted().toArray();
        if (tried.length < LEAST_WITH_EDGES) {
            return Optional.empty();
        }
        double best = penalty.applyAsDouble(best(path));
        String lead =
                "The best " + option + ", " + Numbers.penalty(best) + ", is at the edge of those that were tried. ";
        if (best == tried[tried.length - 1]) {
            return Optional.of(lead + "A stronger one may do better, or the features may say little about the label.");
        }
        double held = other.applyAsDouble(best(path));
        List<Search.Result> curve = path.stream()
                .filter(result -> other.applyAsDouble(result) == held)
                .sorted(Comparator.comparingDouble(penalty))
                .toList();
        return best == tried[0] && best > 0 && !hasLevelledOff(curve, penalty)
                ? Optional.of(lead + "A weaker one may do better, so give " + option + " a list that goes lower.")
                : Optional.empty();
    }

    /**
     * Tells whether a curve, from its weakest penalty on, has next to nothing left to gain. It is also flat where every
     * penalty is far too strong, but there its last step is its steepest.
     */
    private static boolean hasLevelledOff(List<Search.Result> curve, ToDoubleFunction<Search.Result> penalty) {
        double[] losses = curve.stream().mapToDouble(Search.Result::loss).toArray();
        double[] penalties = curve.stream().mapToDouble(penalty).toArray();
        double[] slopes = IntStream.range(1, losses.length)
                .mapToDouble(i -> Math.abs(losses[i] - losses[i - 1]) / StrictMath.log(penalties[i] / penalties[i - 1]))
                .toArray();
        // Near a penalty of 0, the loss is linear in it.
        double remaining = (losses[1] - losses[0]) * penalties[0] / (penalties[1] - penalties[0]);
        return remaining < NEGLIGIBLE_GAIN * losses[0] && Arrays.stream(slopes).anyMatch(slope -> slope > slopes[0]);
    }
}
