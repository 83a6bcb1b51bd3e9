package org.atoll.cli.bgd;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Effect;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.training.Fit;
import org.atoll.trainer.training.PenaltyPath;
import org.atoll.trainer.training.Plan;
import org.atoll.trainer.training.Problem;
import org.atoll.trainer.training.Search;
import org.atoll.trainer.training.Training;
import org.jspecify.annotations.Nullable;

/**
 * What the master returns to the client.
 *
 * @param failed whether the fit {@link Fit#hasFailed}
 * @param classes 0 for a regression
 * @param modelChecksum the CRC-32C of the model's file
 * @param path how each pair of penalties did, if they were compared
 * @param heldOut a sentence that says how rows were held out; empty if none were
 * @param constantLoss the held-out loss of the best constant prediction, if there is one
 * @param effects the largest
 * @param effectsNote how to read those
 * @param classNames those of a model of two classes, in their order; none for any other
 */
record Summary(
        long rows,
        int features,
        int iterations,
        double objective,
        Training.Ending ending,
        boolean failed,
        int classes,
        long nonZeros,
        long modelChecksum,
        List<Search.Result> path,
        String heldOut,
        @Nullable Double constantLoss,
        List<Effect> effects,
        String effectsNote,
        List<String> classNames,
        FittedModel.Origin origin) {
    private static final int MAX_EFFECTS = 10;
    private static final int LEAST_PENALTY_WIDTH = 10;

    static Summary of(
            Plan plan,
            Problem problem,
            Fit fit,
            boolean failed,
            OptionalDouble constantLoss,
            FittedModel model,
            long modelChecksum) {
        return new Summary(
                problem.columns().rows(),
                problem.features(),
                fit.iteration(),
                fit.objective(),
                fit.ending().orElseThrow(),
                failed,
                model.classes().size(),
                Effect.fitted(model)
                        .filter(place -> model.weights()[place] != 0)
                        .count(),
                modelChecksum,
                fit instanceof Search search ? search.results() : List.of(),
                plan.searches() ? describeHeldOut(plan) : "",
                constantLoss.isPresent() ? constantLoss.getAsDouble() : null,
                Effect.largest(model, MAX_EFFECTS),
                Effect.explanation(model),
                model.classes().size() == 2 ? Cells.sorted(model.classes()) : List.of(),
                model.origin());
    }

    private static String describeHeldOut(Plan plan) {
        if (plan.validates()) {
            return "The held-out rows are those of the validation files.";
        }
        String group = plan.table() == null ? "" : plan.table().foldBy();
        return (plan.holdout() > 0
                        ? "A share of " + Numbers.text(plan.holdout()) + " of the rows was held out"
                        : "The rows were held out in " + plan.folds() + " folds")
                + (group.isEmpty() ? "." : ", grouped by " + group + ".");
    }

    /** Returns the name of the prediction that uses no feature. */
    String constantName() {
        return origin.offset().isEmpty() ? "Best constant" : "Best constant with the offset";
    }

    double lambda() {
        return origin.lambda();
    }

    double l1() {
        return origin.l1();
    }

    boolean hasLogLink() {
        return origin.power() != 0;
    }

    /** Returns the options that say what a row costs. */
    String objectiveOptions() {
        return new Family(origin.loss(), origin.power()).options()
                + (origin.offset().isEmpty() ? "" : " --offset " + origin.offset());
    }

    Map<String, Object> figures() {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("rows", rows);
        figures.put("features", features);
        figures.put("iterations", iterations);
        figures.put("objective", objective);
        figures.put("converged", ending == Training.Ending.CONVERGED);
        figures.put("lambda", lambda());
        figures.put("l1", l1());
        figures.put("nonzeros", nonZeros);
        if (!path.isEmpty()) {
            figures.put("path", path.stream().map(this::figures).toList());
            figures.put("at_edge", PenaltyPath.edge(path).isPresent());
        }
        if (constantLoss != null) {
            figures.put("constant_loss", constantLoss);
        }
        return figures;
    }

    private Map<String, Object> figures(Search.Result result) {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("lambda", result.lambda());
        figures.put("l1", result.l1());
        figures.put("loss", result.loss());
        if (classes > 0) {
            figures.put("accuracy", result.accuracy());
        }
        figures.put("nonzeros", result.nonZeros());
        figures.put("iterations", result.iterations());
        figures.put("converged", result.converged());
        return figures;
    }

    boolean isChosen(Search.Result result) {
        return result.lambda() == lambda() && result.l1() == l1();
    }

    /** Returns the table of results, a line each; none unless penalties were compared. */
    List<String> pathLines() {
        String format =
                "%-" + width(Search.Result::lambda) + "s %-" + width(Search.Result::l1) + "s %14s %9s %9s %10s%s";
        Stream<String> lines = path.stream()
                .map(each -> String.format(
                        Locale.ROOT,
                        format,
                        Numbers.penalty(each.lambda()),
                        Numbers.penalty(each.l1()),
                        String.format(Locale.ROOT, "%.6g", each.loss()),
                        classes == 0 ? "-" : String.format(Locale.ROOT, "%.2f%%", 100 * each.accuracy()),
                        each.nonZeros(),
                        each.iterations(),
                        (isChosen(each) ? "  best" : "") + (each.converged() ? "" : "  not converged")));
        String heading = String.format(
                Locale.ROOT, format, "lambda", "l1", "held-out loss", "accuracy", "non-zeros", "iterations", "");
        Stream<String> constant = Stream.ofNullable(constantLoss)
                .map(loss -> String.format(Locale.ROOT, "%s: held-out loss %.6g", constantName(), loss));
        return path.isEmpty()
                ? List.of()
                : Stream.concat(Stream.concat(Stream.of(heading), lines), constant)
                        .toList();
    }

    private int width(ToDoubleFunction<Search.Result> penalty) {
        return path.stream()
                .mapToInt(each -> Numbers.penalty(penalty.applyAsDouble(each)).length())
                .reduce(LEAST_PENALTY_WIDTH, Math::max);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s after %d iterations: objective %.12g on %d rows of %d features%s",
                ending == Training.Ending.CONVERGED ? "Converged" : "Stopped",
                iterations,
                objective,
                rows,
                features,
                l1() > 0 ? ", with " + nonZeros + " weights that are not zero" : "");
    }
}
