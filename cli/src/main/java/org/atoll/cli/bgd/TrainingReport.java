package org.atoll.cli.bgd;

import static org.atoll.cli.bgd.TestReport.number;
import static org.atoll.cli.bgd.TestReport.percent;
import static org.atoll.cli.bgd.TestReport.whole;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.atoll.driver.command.ReportSection;
import org.atoll.driver.command.ReportSection.Axis;
import org.atoll.driver.command.ReportSection.Fact;
import org.atoll.driver.command.ReportSection.Line;
import org.atoll.driver.command.ReportSection.Point;
import org.atoll.trainer.model.Effect;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.training.Search;
import org.jspecify.annotations.Nullable;

/** A training job's result, as the sections of its {@code report.html}. */
record TrainingReport(Summary summary) {
    /** The plot leaves off losses beyond this multiple of the constant's, which would flatten the rest. */
    private static final double PLOTTED_RATIO = 1.25;

    private static final int LEAST_PLOTTED = 3;

    /** Takes the model's test, if it had one. */
    List<ReportSection> sections(@Nullable Evaluation evaluation) {
        TestReport test = evaluation == null ? null : new TestReport(evaluation, summary.classNames());
        List<ReportSection> sections = new ArrayList<>(List.of(facts(test)));
        if (summary.path().size() > 1) {
            sections.addAll(List.of(penaltyPlot(), penaltyTable()));
        }
        if (test != null) {
            sections.addAll(test.sections());
        }
        if (!summary.effects().isEmpty()) {
            sections.add(effects());
        }
        return sections;
    }

    private ReportSection facts(@Nullable TestReport test) {
        List<Fact> facts = new ArrayList<>(List.of(ending()));
        facts.add(new Fact(
                summary.path().size() > 1 ? "Best of " + summary.path().size() + " penalties" : "Penalty",
                penalty(),
                ""));
        summary.path().stream()
                .filter(summary::isChosen)
                .findFirst()
                .ifPresent(best -> facts.add(new Fact(
                        "Held-out loss",
                        number(best.loss()),
                        summary.classes() > 0
                                ? "accuracy " + percent(best.accuracy())
                                : summary.hasLogLink() ? "half the mean deviance" : "")));
        Double constant = summary.constantLoss();
        if (constant != null) {
            facts.add(new Fact(
                    summary.constantName(),
                    number(constant),
                    losses()[0] < constant ? "its held-out loss" : "the model does no better"));
        }
        if (test != null) {
            facts.addAll(test.headline());
        }
        String size = "The model was trained with " + summary.objectiveOptions() + " on " + whole(summary.rows())
                + " rows of " + whole(summary.features()) + " features. " + whole(summary.nonZeros())
                + " of its weights are not zero.";
        String note = size + (test == null ? " It was not tested. " : " ") + summary.heldOut();
        return new ReportSection.Facts("Result", note.strip(), facts);
    }

    /** Returns the held-out losses, the least first. */
    private double[] losses() {
        return summary.path().stream().mapToDouble(Search.Result::loss).sorted().toArray();
    }

    private Fact ending() {
        String reason = switch (summary.ending()) {
            case CONVERGED -> "";
            case OUT_OF_ITERATIONS -> "it reached --iterations";
            case STALLED -> "no step lowered the objective";
            case WITHIN_EPS -> "it stopped at --eps";
            case NO_OPTIMUM -> "without a penalty there is no optimum";
        };
        return new Fact("Training", reason.isEmpty() ? "Converged" : "Not converged", reason);
    }

    private String penalty() {
        return "lambda " + Numbers.penalty(summary.lambda()) + (hasL1() ? ", l1 " + Numbers.penalty(summary.l1()) : "");
    }

    private boolean hasL1() {
        return summary.l1() > 0 || summary.path().stream().anyMatch(result -> result.l1() > 0);
    }

    /** The penalty with more values runs along the axis, and each value of the other has a line. */
    private ReportSection penaltyPlot() {
        boolean byLambda = distinct(Search.Result::lambda) >= distinct(Search.Result::l1);
        Map<Double, List<Point>> points = new TreeMap<>();
        List<ReportSection.Mark> marks = new ArrayList<>();
        double[] losses = losses();
        Double constant = summary.constantLoss();
        double ceiling = Math.max(
                losses[Math.min(LEAST_PLOTTED, losses.length) - 1],
                PLOTTED_RATIO * Objects.requireNonNullElse(constant, losses[losses.length - 1]));
        List<Search.Result> shown = summary.path().stream()
                .filter(result -> result.loss() <= ceiling)
                .toList();
        DoubleSummaryStatistics along = new DoubleSummaryStatistics();
        for (Search.Result result : shown) {
            Point point = new Point(byLambda ? result.lambda() : result.l1(), result.loss());
            along.accept(point.x());
            points.computeIfAbsent(byLambda ? result.l1() : result.lambda(), other -> new ArrayList<>())
                    .add(point);
            if (summary.isChosen(result)) {
                marks.add(new ReportSection.Mark(point, "Best: " + penalty()));
            }
        }
        List<Line> lines = new ArrayList<>();
        points.forEach((other, line) -> {
            String name = (byLambda ? "l1 " : "lambda ") + Numbers.penalty(other);
            lines.add(new Line(byLambda && !hasL1() ? "Model" : name, line, false));
        });
        if (constant != null) {
            List<Point> ends = List.of(new Point(along.getMin(), constant), new Point(along.getMax(), constant));
            lines.add(new Line(summary.constantName(), ends.stream().distinct().toList(), true));
        }
        boolean wide = losses[0] > 0 && shown.stream().anyMatch(result -> result.loss() > 10 * losses[0]);
        return new ReportSection.Plot(
                "Held-out loss by penalty",
                "This is the mean loss on rows that the fit did not see. Lower is better."
                        + (shown.size() < losses.length
                                ? " Penalties that did far worse than a constant are only in the table."
                                : ""),
                new Axis(byLambda ? "lambda" : "l1", true),
                new Axis("Held-out loss", wide),
                lines,
                marks);
    }

    private long distinct(ToDoubleFunction<Search.Result> penalty) {
        return summary.path().stream().mapToDouble(penalty).distinct().count();
    }

    private ReportSection penaltyTable() {
        List<String> columns = new ArrayList<>(List.of("lambda", "l1", "Held-out loss", "Non-zeros", "Converged"));
        if (summary.classes() > 0) {
            columns.add(3, "Accuracy");
        }
        Comparator<Search.Result> bestFirst = Comparator.comparing((Search.Result result) -> !summary.isChosen(result))
                .thenComparingDouble(Search.Result::loss);
        List<List<String>> rows = new ArrayList<>();
        summary.path().stream().sorted(bestFirst).forEach(result -> {
            List<String> row = new ArrayList<>(List.of(
                    Numbers.penalty(result.lambda()),
                    Numbers.penalty(result.l1()),
                    number(result.loss()),
                    whole(result.nonZeros()),
                    result.converged() ? "yes" : "no"));
            if (summary.classes() > 0) {
                row.add(3, percent(result.accuracy()));
            }
            rows.add(row);
        });
        String note = "With folds or a share held out, the non-zeros are those of the last fit to a part of the rows."
                + " The model is fitted to all rows, so its count can differ.";
        return new ReportSection.Table("Penalties, the best first", note, columns, rows, 0);
    }

    private ReportSection effects() {
        // Without the features' spreads, an effect is the weight itself.
        boolean scaled = summary.effects().stream().anyMatch(each -> each.effect() != each.weight());
        String names = summary.classes() > 2 ? "Feature (class)" : "Feature";
        return new ReportSection.Table(
                "Largest effects",
                summary.effectsNote(),
                scaled ? List.of(names, "Effect", "Weight") : List.of(names, "Weight"),
                summary.effects().stream()
                        .map(each -> scaled
                                ? List.of(name(each), number(each.effect()), number(each.weight()))
                                : List.of(name(each), number(each.weight())))
                        .toList(),
                -1);
    }

    private static String name(Effect effect) {
        return effect.name() + (effect.className().isEmpty() ? "" : " (" + effect.className() + ")");
    }
}
