package org.atoll.trainer.model;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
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
     * What the figures of some rows are made from. The sums of doubles are weighted.
     *
     * @param counted the rows whose weight is not 0
     * @param labelled those of them with a label that the model knows
     * @param mean of a regression's labels
     * @param squares the sum of their squared distances from that mean
     * @param classWeights the weight of each class's rows
     * @param confusion the rows of the confusion matrix end to end, if there is one
     */
    public record Totals(
            long rows,
            long counted,
            long labelled,
            double weight,
            double correct,
            double loss,
            double mean,
            double squares,
            double[] classWeights,
            double[] confusion) {
        private static final int SCALARS = 6;

        /** Reads what {@link #terms} gave for a model of so many classes, or a sum of such. */
        public static Totals of(double[] terms, int classes, double mean, double squares) {
            return new Totals(
                    (long) terms[0],
                    (long) terms[1],
                    (long) terms[2],
                    terms[3],
                    terms[4],
                    terms[5],
                    mean,
                    squares,
                    Arrays.copyOfRange(terms, SCALARS, SCALARS + classes),
                    Arrays.copyOfRange(terms, SCALARS + classes, terms.length));
        }

        /** Returns all that adds up over parts of an input, which the mean and the squares do not. */
        public double[] terms() {
            double[] scalars = {(double) rows, (double) counted, (double) labelled, weight, correct, loss};
            return Stream.of(scalars, classWeights, confusion)
                    .flatMapToDouble(Arrays::stream)
                    .toArray();
        }

        /** Returns the sum of the labels' squared distances from another value than their mean. */
        public double squaresAbout(double centre) {
            return weight == 0 ? 0 : squares + weight * (mean - centre) * (mean - centre);
        }
    }

    private static final int MAX_CLASSES_NAMED = 10;

    private final FittedModel model;
    private final Labels labels;
    private final Map<String, Integer> classNumbers = new HashMap<>();
    private final RocArea area = new RocArea();
    private final CellCounts counts = new CellCounts();
    private final Calibration calibration = new Calibration();

    /** Of two classes, the number of the one that sorts later. */
    private final int later;

    private OptionalDouble threshold = OptionalDouble.empty();
    private double[] classWeights;
    private double[] confusion;
    private double mean;
    private double squares;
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
        int classes = model.classes().size();
        classWeights = new double[classes];
        confusion = new double[classes > Confusion.MAX_CLASSES ? 0 : classes * classes];
        later = classes == 2
                ? model.classes().indexOf(Cells.sorted(model.classes()).get(1))
                : 0;
    }

    /** Has a logistic model of two classes predict the one that sorts later if its probability is at least this. */
    public Evaluation withThreshold(double probability) {
        threshold = OptionalDouble.of(probability);
        return this;
    }

    /** Returns the predicted class, or a regression's value as text. */
    public String prediction(double[] scores) {
        if (threshold.isEmpty()) {
            return model.label(scores);
        }
        return model.classes().get(model.probabilities(scores)[later] >= threshold.getAsDouble() ? later : 1 - later);
    }

    public static BadInputException noRows(List<String> files) {
        return new BadInputException("There are no rows in " + files.get(0)
                + (files.size() > 1 ? " or the other files" : "") + ". Check that it is the right input.");
    }

    /** Says why a row whose label is none of the classes is refused. */
    public static String objection(List<String> classes) {
        List<String> names = Cells.sorted(classes).stream()
                .limit(MAX_CLASSES_NAMED)
                .map(Figures::name)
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

    /** Takes the totals of rows that were scored elsewhere, in place of its own. They give no AUC or calibration. */
    public void setTotals(Totals all) {
        rows = all.rows;
        counted = all.counted;
        labelled = all.labelled;
        weight = all.weight;
        correct = all.correct;
        loss = all.loss;
        mean = all.mean;
        squares = all.squares;
        classWeights = all.classWeights.clone();
        confusion = all.confusion.clone();
    }

    public Totals totals() {
        return new Totals(
                rows, counted, labelled, weight, correct, loss, mean, squares, classWeights.clone(), confusion.clone());
    }

    /** Returns those of the figures in docs/models.md that apply. */
    public Map<String, Object> figures() {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("rows", rows);
        if (weight != (double) rows) {
            figures.put("weight", weight);
        }
        counts.addTo(figures);
        threshold.ifPresent(value -> figures.put("threshold", value));
        ofLabelledRows().ifPresent(found -> found.addTo(figures));
        return figures;
    }

    /** Returns the figures as lines for people. */
    public String summary() {
        if (counted == 0) {
            return "scored " + rows + " rows, all of them empty or of weight 0";
        } else if (labelled < counted) {
            return "scored " + rows + " rows, " + (labelled == 0 ? rows : counted - labelled)
                    + " of them with no label of the model's";
        }
        return String.join("\n", ofLabelledRows().orElseThrow().lines());
    }

    /** Returns nothing for a regression, for too many classes, or unless every row has a label. */
    public Optional<Confusion> confusion() {
        return ofLabelledRows().flatMap(Figures::confusion);
    }

    /**
     * Compares a regression's values with the labels, or the probabilities of a class with how often it was the label.
     * Of two classes that is the one that sorts later, and of more the predicted one.
     */
    public List<Calibration.Bin> calibration() {
        return calibration.bins();
    }

    private Optional<Figures> ofLabelledRows() {
        return labelled < counted || counted == 0
                ? Optional.empty()
                : Optional.of(new Figures(model, totals(), area.value()));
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
            compareValue(Cells.number(label), scores[0], own);
            return;
        }
        int actual = Objects.requireNonNull(classNumbers.get(label));
        int predicted = Objects.requireNonNull(classNumbers.get(prediction(scores)));
        correct += actual == predicted ? own : 0;
        loss += own * model.logLoss(scores, actual);
        classWeights[actual] += own;
        if (confusion.length > 0) {
            confusion[actual * classWeights.length + predicted] += own;
        }
        if (model.solver().isLogistic()) {
            int shown = scores.length == 1 ? later : predicted;
            calibration.add(model.probabilities(scores)[shown], actual == shown ? 1 : 0, own);
        }
        if (scores.length == 1) {
            area.add(scores[0], actual == 1, own);
        }
    }

    private void compareValue(double actual, double predicted, double own) {
        loss += own * (predicted - actual) * (predicted - actual);
        calibration.add(predicted, actual, own);
        // Welford's update: a plain sum of squares would lose the spread of labels that are far from zero.
        double distance = actual - mean;
        mean += own / weight * distance;
        squares += own * distance * (actual - mean);
    }

    /** Tells whether a model of these classes, or with none a regression, could predict the label. */
    private static boolean isKnown(String label, Set<String> classes) {
        return classes.isEmpty() ? !Double.isNaN(Cells.number(label)) : classes.contains(label);
    }

    private static BadInputException unknownLabel(Examples row, List<String> classes, String ending) {
        return new BadInputException(
                row.where() + ": " + (classes.isEmpty() ? "its label is not a number" : objection(classes)) + ending);
    }
}
