package org.atoll.cli.bgd;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.driver.command.ReportSection;
import org.atoll.driver.command.ReportSection.Axis;
import org.atoll.driver.command.ReportSection.Fact;
import org.atoll.driver.command.ReportSection.Line;
import org.atoll.driver.command.ReportSection.Point;
import org.atoll.trainer.model.Calibration;
import org.atoll.trainer.model.Confusion;
import org.atoll.trainer.model.Evaluation;

/** What {@code --test} found, as sections of the report. */
final class TestReport {
    private static final int MAX_CLASSES = 10;
    private static final int HEADLINE_FIGURES = 2;
    private static final MathContext DIGITS = new MathContext(6);

    /** A key of {@link Evaluation#figures}, and how it is shown. */
    private record Figure(String key, String name, DoubleFunction<String> format) {}

    private static final List<Figure> FIGURES = List.of(
            new Figure("accuracy", "Accuracy", TestReport::percent),
            new Figure("log_loss", "Log loss", TestReport::number),
            new Figure("auc", "AUC", TestReport::number),
            new Figure("rmse", "RMSE", TestReport::number),
            new Figure("r2", "R\u00b2", TestReport::number),
            new Figure("mean_deviance", "Mean deviance", TestReport::number),
            new Figure("deviance_explained", "Deviance explained", TestReport::percent),
            new Figure("deviance", "Deviance", TestReport::number));

    /** What any constant prediction of the baseline's kind scores. */
    private static final Map<String, Double> BY_DEFINITION = Map.of("auc", 0.5, "r2", 0.0, "deviance_explained", 0.0);

    private final Evaluation test;
    private final Map<String, Object> figures;
    private final List<String> twoClasses;

    /** Takes the sorted classes of a model that has two, and none for any other. */
    TestReport(Evaluation test, List<String> twoClasses) {
        this.test = test;
        this.twoClasses = twoClasses;
        figures = test.figures();
    }

    static String number(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros();
        return Math.abs(value) >= 1 && Math.abs(value) < 1e9
                ? rounded.toPlainString()
                : rounded.toString().toLowerCase(Locale.ROOT);
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }

    static String whole(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Returns the figures that say most. */
    List<Fact> headline() {
        return rows().stream()
                .limit(HEADLINE_FIGURES)
                .map(row -> new Fact(row.get(0) + " on the test", row.get(1), "baseline " + row.get(2)))
                .toList();
    }

    List<ReportSection> sections() {
        List<ReportSection> sections = new ArrayList<>();
        if (!rows().isEmpty()) {
            sections.add(new ReportSection.Table(
                    "Test on " + whole(test.totals().rows()) + " rows",
                    "The baseline uses no features. " + describeBaseline(),
                    List.of("Figure", "Model", "Baseline"),
                    rows(),
                    -1));
        }
        test.confusion().ifPresent(all -> sections.add(confusion(all.largest(MAX_CLASSES))));
        List<Calibration.Bin> bins = test.calibration();
        if (!bins.isEmpty()) {
            sections.add(isRegression() ? residuals(bins) : calibration(bins));
        }
        return sections;
    }

    private boolean isRegression() {
        return figures.containsKey("mse") || figures.containsKey("mean_deviance");
    }

    private Map<?, ?> baseline() {
        return figures.get("baseline") instanceof Map<?, ?> given ? given : Map.of();
    }

    private String describeBaseline() {
        if ("offset".equals(baseline().get("kind"))) {
            return "Its score is the offset, plus the constant that suits the test rows best.";
        }
        return "It predicts the test rows' "
                + (isRegression() ? "mean." : "commonest class, with the classes' shares as probabilities.");
    }

    /** Returns each figure's name, the model's value and the baseline's. */
    private List<List<String>> rows() {
        Map<?, ?> baseline = baseline();
        List<List<String>> rows = new ArrayList<>();
        for (Figure figure : FIGURES) {
            if (figures.get(figure.key) instanceof Double value) {
                Object other =
                        baseline.containsKey(figure.key) ? baseline.get(figure.key) : BY_DEFINITION.get(figure.key);
                rows.add(List.of(
                        figure.name,
                        figure.format.apply(value),
                        other instanceof Double known ? figure.format.apply(known) : "-"));
            }
        }
        return rows;
    }

    private static ReportSection confusion(Confusion matrix) {
        return new ReportSection.Table(
                "Confusion matrix",
                "A row counts the test rows of one class, by the class that the model predicted.",
                Stream.concat(Stream.of("Actual"), matrix.classes().stream().map(name -> "Predicted " + name))
                        .toList(),
                IntStream.range(0, matrix.classes().size())
                        .mapToObj(actual -> Stream.concat(
                                        Stream.of(matrix.classes().get(actual)),
                                        matrix.counts().get(actual).stream().map(TestReport::count))
                                .toList())
                        .toList(),
                -1);
    }

    private static String count(double weight) {
        return weight == (double) (long) weight ? whole((long) weight) : number(weight);
    }

    private ReportSection calibration(List<Calibration.Bin> bins) {
        String subject = twoClasses.isEmpty() ? "the predicted class" : "class " + twoClasses.get(1);
        return new ReportSection.Plot(
                "Calibration",
                "Each point is a group of test rows with similar predictions. Probabilities that can be taken at"
                        + " face value lie on the dashed line.",
                new Axis("Probability of " + subject, false),
                new Axis("Actual share", false),
                List.of(
                        new Line(
                                "Model",
                                bins.stream()
                                        .map(bin -> new Point(bin.predicted(), bin.actual()))
                                        .toList(),
                                false),
                        new Line("Perfect", List.of(new Point(0, 0), new Point(1, 1)), true)),
                List.of());
    }

    private static ReportSection residuals(List<Calibration.Bin> bins) {
        List<Point> means = bins.stream()
                .map(bin -> new Point(bin.predicted(), bin.actual() - bin.predicted()))
                .toList();
        List<Point> sizes =
                bins.stream().map(bin -> new Point(bin.predicted(), bin.rmse())).toList();
        List<Point> zero =
                bins.stream().map(bin -> new Point(bin.predicted(), 0)).toList();
        return new ReportSection.Plot(
                "Residuals",
                "Each point is a group of test rows with similar predictions. A residual is the label less the"
                        + " prediction, so a mean above zero says that the model predicts too little there.",
                new Axis("Prediction", false),
                new Axis("Residual", false),
                List.of(new Line("Mean", means, false), new Line("RMSE", sizes, false), new Line("Zero", zero, true)),
                List.of());
    }
}
