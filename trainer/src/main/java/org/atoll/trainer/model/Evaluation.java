package org.atoll.trainer.model;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;
import org.jspecify.annotations.Nullable;

/**
 * Runs a model over files, a row at a time, and keeps the figures of how well it predicts. In those, a row of weight k
 * is k copies of it, and one of weight 0 is not there.
 */
public final class Evaluation {
    /** Takes each row with its scores, in the input's order. */
    @FunctionalInterface
    public interface ScoredRows {
        void accept(Examples row, double[] scores) throws IOException;
    }

    /** What is asked of the rows' labels. There are figures only if every row has one that the model knows. */
    public enum Labels {
        REQUIRED,
        /** A row may have none, or a dummy 0. */
        OPTIONAL,
        IGNORED
    }

    /**
     * Counts and sums that add up over parts of an input. The sums of doubles are weighted.
     *
     * @param counted the rows whose weight is not 0
     * @param labelled those of them with a label that the model knows
     */
    public record Totals(long rows, long counted, long labelled, double weight, double correct, double loss) {
        public static final int TERMS = 6;

        /** Reads what {@link #terms} gave, or a sum of such. */
        public static Totals of(double[] terms) {
            return new Totals((long) terms[0], (long) terms[1], (long) terms[2], terms[3], terms[4], terms[5]);
        }

        public double[] terms() {
            return new double[] {(double) rows, (double) counted, (double) labelled, weight, correct, loss};
        }
    }

    private static final int MAX_CLASSES_NAMED = 10;

    private final FittedModel model;
    private final Labels labels;
    private final Map<String, Integer> classNumbers = new HashMap<>();
    private final RocArea area = new RocArea();
    private final CellCounts counts = new CellCounts();
    private long rows;
    private long counted;
    private long labelled;
    private double weight;
    private double correct;
    private double loss;
    private @Nullable String warning;

    public Evaluation(FittedModel model, Labels labels) {
        this.model = model;
        this.labels = labels;
        model.classes().forEach(name -> classNumbers.put(name, classNumbers.size()));
        // A model of version 1 has true and false as they were spelt.
        model.classes().forEach(name -> classNumbers.putIfAbsent(Cells.label(name), classNumbers.get(name)));
    }

    public static BadInputException noRows(List<String> files) {
        return new BadInputException("There are no rows in " + files.get(0)
                + (files.size() > 1 ? " or the other files" : "") + ". Check that it is the right input.");
    }

    /** Says why a row whose label is none of the classes is refused. */
    public static String objection(List<String> classes) {
        List<String> names = Cells.sorted(classes).stream()
                .limit(MAX_CLASSES_NAMED)
                .map(name -> Double.isNaN(Cells.number(name)) ? Excerpt.of(name) : name)
                .toList();
        return "the model knows only the labels " + String.join(", ", names.subList(0, names.size() - 1))
                + (names.size() < classes.size() ? " and more" : " and " + names.get(names.size() - 1))
                + ". Label the rows as the training data is labelled";
    }

    /**
     * Scores every row that is left, and closes the cursor.
     *
     * @throws BadInputException for a bad row or label
     */
    public void addAll(Examples examples, ScoredRows scored) throws IOException {
        try (examples) {
            while (examples.next()) {
                scored.accept(examples, add(examples));
            }
            counts.addAll(examples.counts());
            warning = warning == null ? examples.warning().orElse(null) : warning;
        }
    }

    /**
     * Reads the rows as an evaluation with {@link Labels#REQUIRED} would, but with no model, and closes the cursor.
     *
     * @param classes none for a regression
     * @throws BadInputException for a bad row or label
     */
    public static void check(Examples examples, List<String> classes) throws IOException {
        Set<String> known = Set.copyOf(classes);
        try (examples) {
            while (examples.next()) {
                if (examples.weight() > 0 && !isKnown(examples.label(), known)) {
                    throw unknownLabel(examples, classes, ".");
                }
            }
        }
    }

    /** Counts rows that were scored elsewhere. They add nothing to {@code auc}. */
    public void addAll(Totals others) {
        rows += others.rows;
        counted += others.counted;
        labelled += others.labelled;
        weight += others.weight;
        correct += others.correct;
        loss += others.loss;
    }

    public Totals totals() {
        return new Totals(rows, counted, labelled, weight, correct, loss);
    }

    /**
     * Returns {@code rows}, their {@code weight} if that differs, then {@code mse} or those of
     * {@code accuracy}, {@code log_loss} and {@code auc} that apply.
     */
    public Map<String, Object> figures() {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("rows", rows);
        if (weight != (double) rows) {
            figures.put("weight", weight);
        }
        counts.addTo(figures);
        if (labelled < counted || counted == 0) {
            return figures;
        }
        if (model.classes().isEmpty()) {
            figures.put("mse", loss / weight);
            return figures;
        }
        figures.put("accuracy", correct / weight);
        if (model.solver().isLogistic()) {
            figures.put("log_loss", loss / weight);
        }
        area.value().ifPresent(value -> figures.put("auc", value));
        return figures;
    }

    /** Returns the figures as a line for people. */
    public String summary() {
        if (counted == 0) {
            return "scored " + rows + " rows, all of them empty or of weight 0";
        } else if (labelled < counted) {
            return "scored " + rows + " rows, " + (labelled == 0 ? rows : counted - labelled)
                    + " of them with no label of the model's";
        }
        String all = amount(weight) + (weight == (double) counted ? " rows" : " rows, by weight");
        if (model.classes().isEmpty()) {
            return String.format(Locale.ROOT, "mean squared error %.6g on %s", loss / weight, all);
        }
        StringBuilder line = new StringBuilder(String.format(
                Locale.ROOT, "accuracy %.4f%% (%s of %s)", 100 * (correct / weight), amount(correct), all));
        if (model.solver().isLogistic()) {
            line.append(String.format(Locale.ROOT, ", log loss %.6f", loss / weight));
        }
        area.value().ifPresent(value -> line.append(String.format(Locale.ROOT, ", AUC %.6f", value)));
        return line.toString();
    }

    /** Counts a table's blanks and new levels, or names the first row with an index 0 that the model lacks. */
    public Optional<String> warning() {
        return Optional.ofNullable(warning).or(counts::warning);
    }

    private double[] add(Examples example) {
        double[] scores = model.scores(example.row());
        for (double score : scores) {
            if (!Double.isFinite(score)) {
                throw new BadInputException(example.where() + ": its values are so large that the score overflows.");
            }
        }
        rows++;
        double own = example.weight();
        if (own == 0) {
            return scores;
        }
        counted++;
        weight += own;
        if (Double.isInfinite(weight)) {
            throw new BadInputException(example.where() + ": the sum of the weights overflows. Scale them down.");
        }
        String label = labels == Labels.IGNORED ? "" : example.label();
        if (isKnown(label, classNumbers.keySet())) {
            labelled++;
            compare(label, scores, own);
        } else if (labels == Labels.REQUIRED || !(label.isEmpty() || label.equals("0"))) {
            throw unknownLabel(
                    example, model.classes(), labels == Labels.OPTIONAL ? ", or give --ignore-labels." : ".");
        }
        return scores;
    }

    private void compare(String label, double[] scores, double own) {
        if (model.classes().isEmpty()) {
            double error = scores[0] - Cells.number(label);
            loss += own * error * error;
            return;
        }
        int actual = Objects.requireNonNull(classNumbers.get(label));
        correct += model.classes().get(actual).equals(model.label(scores)) ? own : 0;
        loss += own * model.logLoss(scores, actual);
        if (scores.length == 1) {
            area.add(scores[0], actual == 1, own);
        }
    }

    /** Tells whether a model of these classes, or with none a regression, could predict the label. */
    private static boolean isKnown(String label, Set<String> classes) {
        return classes.isEmpty() ? !Double.isNaN(Cells.number(label)) : classes.contains(label);
    }

    private static BadInputException unknownLabel(Examples row, List<String> classes, String ending) {
        return new BadInputException(
                row.where() + ": " + (classes.isEmpty() ? "its label is not a number" : objection(classes)) + ending);
    }

    private static String amount(double weight) {
        return weight == (double) (long) weight
                ? Long.toString((long) weight)
                : String.format(Locale.ROOT, "%.6g", weight);
    }
}
