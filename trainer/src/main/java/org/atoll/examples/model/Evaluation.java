package org.atoll.examples.model;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.atoll.examples.libsvm.Excerpt;
import org.atoll.examples.libsvm.IndexRange;
import org.atoll.examples.libsvm.RowReader;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/** Runs a model over files, a row at a time, and keeps the figures of how well it predicts. */
public final class Evaluation {
    /** Takes each row's score, in the input's order. */
    @FunctionalInterface
    public interface Scores {
        void accept(double score) throws IOException;
    }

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

    /** Counts and sums that add up over parts of an input. */
    public record Totals(long rows, long labelled, long correct, double loss) {}

    private static final int MAX_CLASSES_NAMED = 10;

    private final FittedModel model;
    private final Labels labels;
    private final Map<String, Integer> classNumbers = new HashMap<>();
    private final RocArea area = new RocArea();
    private final CellCounts counts = new CellCounts();
    private long rows;
    private long labelled;
    private long correct;
    private double loss;
    private @Nullable String warning;

    public Evaluation(FittedModel model, Labels labels) {
        this.model = model;
        this.labels = labels;
        model.classes().forEach(name -> classNumbers.put(name, classNumbers.size()));
        // A model of version 1 has true and false as they were spelt.
        model.classes().forEach(name -> classNumbers.putIfAbsent(Cells.label(name), classNumbers.get(name)));
    }

    /**
     * Scores every row of the files.
     *
     * @throws BadInputException for a bad row, a label that the model does not know, or no rows
     */
    public static Evaluation of(LinearModel model, List<String> files, Scores scores) throws IOException {
        return of(model, files, model.indices(), scores);
    }

    /** The same, but a row with an index outside the range is bad too. */
    public static Evaluation of(LinearModel model, List<String> files, IndexRange indices, Scores scores)
            throws IOException {
        FittedModel fitted = FittedModel.of(model);
        Evaluation evaluation = new Evaluation(fitted, Labels.REQUIRED);
        for (String file : files) {
            evaluation.addAll(
                    new LibsvmExamples(RowReader.open(file, indices), fitted.features()),
                    (row, own) -> scores.accept(own[0]));
        }
        if (evaluation.rows == 0) {
            throw noRows(files);
        }
        return evaluation;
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

    /** Counts rows that were scored elsewhere. They add nothing to {@code auc}. */
    public void addAll(Totals others) {
        rows += others.rows;
        labelled += others.labelled;
        correct += others.correct;
        loss += others.loss;
    }

    public Totals totals() {
        return new Totals(rows, labelled, correct, loss);
    }

    /**
     * Returns {@code rows}, then {@code mse} or those of {@code accuracy}, {@code log_loss} and {@code auc} that apply.
     */
    public Map<String, Object> figures() {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("rows", rows);
        counts.addTo(figures);
        if (labelled < rows) {
            return figures;
        }
        if (model.classes().isEmpty()) {
            figures.put("mse", loss / rows);
            return figures;
        }
        figures.put("accuracy", (double) correct / rows);
        if (model.solver().isLogistic()) {
            figures.put("log_loss", loss / rows);
        }
        area.value().ifPresent(value -> figures.put("auc", value));
        return figures;
    }

    /** Returns the figures as a line for people. */
    public String summary() {
        if (labelled < rows) {
            return "scored " + rows + " rows, " + (rows - labelled) + " of them with no label of the model's";
        }
        if (model.classes().isEmpty()) {
            return String.format(Locale.ROOT, "mean squared error %.6g on %d rows", loss / rows, rows);
        }
        StringBuilder line = new StringBuilder(
                String.format(Locale.ROOT, "accuracy %.4f%% (%d of %d rows)", 100.0 * correct / rows, correct, rows));
        if (model.solver().isLogistic()) {
            line.append(String.format(Locale.ROOT, ", log loss %.6f", loss / rows));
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
        String label = labels == Labels.IGNORED ? "" : example.label();
        if (compare(label, scores)) {
            labelled++;
        } else if (labels == Labels.REQUIRED || !(label.isEmpty() || label.equals("0"))) {
            throw new BadInputException(example.where() + ": "
                    + (model.classes().isEmpty() ? "its label is not a number" : objection(model.classes()))
                    + (labels == Labels.OPTIONAL ? ", or give --ignore-labels." : "."));
        }
        return scores;
    }

    /** Returns whether the label is one that the model could predict. */
    private boolean compare(String label, double[] scores) {
        if (model.classes().isEmpty()) {
            double error = scores[0] - Cells.number(label);
            loss += Double.isNaN(error) ? 0 : error * error;
            return !Double.isNaN(error);
        }
        Integer actual = classNumbers.get(label);
        if (actual != null) {
            correct += model.classes().get(actual).equals(model.label(scores)) ? 1 : 0;
            loss += model.logLoss(scores, actual);
            if (scores.length == 1) {
                area.add(scores[0], actual == 1);
            }
        }
        return actual != null;
    }
}
