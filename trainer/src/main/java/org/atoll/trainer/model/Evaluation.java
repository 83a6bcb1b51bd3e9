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
     * @param exposure a regression's weight, in which a row under a log link counts by its offset too
     * @param mean of its labels, once their offsets have been taken out of them
     * @param nullDeviance their deviance from that mean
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
            double exposure,
            double mean,
            double nullDeviance,
            double[] classWeights,
            double[] confusion) {
        private static final int SCALARS = 7;

        /** Reads what {@link #terms} gave for a model of so many classes, or a sum of such. */
        public static Totals of(double[] terms, int classes, double mean, double nullDeviance) {
            return new Totals(
                    (long) terms[0],
                    (long) terms[1],
                    (long) terms[2],
                    terms[3],
                    terms[4],
                    terms[5],
                    terms[6],
                    mean,
                    nullDeviance,
                    Arrays.copyOfRange(terms, SCALARS, SCALARS + classes),
                    Arrays.copyOfRange(terms, SCALARS + classes, terms.length));
        }

        /** Returns all that adds up over parts of an input, which the mean and the null deviance do not. */
        public double[] terms() {
            double[] scalars = {(double) rows, (double) counted, (double) labelled, weight, correct, loss, exposure};
            return Stream.of(scalars, classWeights, confusion)
                    .flatMapToDouble(Arrays::stream)
                    .toArray();
        }

        /** Returns the labels' deviance from another value than their mean. */
        public double devianceAbout(double centre, Family family) {
            return exposure == 0 ? 0 : nullDeviance + exposure * family.deviance(mean, family.score(centre));
        }
    }

    private static final int MAX_CLASSES_NAMED = 10;

    private final FittedModel model;
    private final Family family;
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
    private double exposure;
    private double mean;
    private double nullDeviance;
    private long rows;
    private long counted;
    private long labelled;
    private double weight;
    private double correct;
    private double loss;
    private @Nullable String warning;

    public Evaluation(FittedModel model, Labels labels) {
        this.model = model;
        family = model.family();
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

    /** Returns the predicted class, or a regression's mean as text. */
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
     * @param classes none for a regression, whose labels {@link Family#check} judges
     * @throws BadInputException for a bad row or label
     */
    public static void check(Examples examples, List<String> classes) throws IOException {
        Set<String> known = Set.copyOf(classes);
        try (examples) {
            while (examples.next()) {
                if (examples.weight() > 0) {
                    if (!classes.isEmpty() && !known.contains(examples.label())) {
                        throw new BadInputException(examples.where() + ": " + objection(classes) + ".");
                    }
                    examples.offset();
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
        exposure = all.exposure;
        mean = all.mean;
        nullDeviance = all.nullDeviance;
        classWeights = all.classWeights.clone();
        confusion = all.confusion.clone();
    }

    public Totals totals() {
        return new Totals(
                rows,
                counted,
                labelled,
                weight,
                correct,
                loss,
                exposure,
                mean,
                nullDeviance,
                classWeights.clone(),
                confusion.clone());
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
        double own = example.weight();
        // A test asks nothing of a row that weighs nothing, which may be one with no exposure.
        double offset = own == 0 && labels == Labels.REQUIRED ? 0 : example.offset();
        Optional<String> objection = family.objectionToOffset(offset);
        if (objection.isPresent()) {
            throw new BadInputException(example.where() + ": " + objection.get() + ".");
        }
        double[] scores = model.scores(example.row(), offset);
        if (model.overflows(scores)) {
            throw new BadInputException(example.where() + ": its values are so large that the score overflows.");
        }
        rows++;
        if (own == 0) {
            return scores;
        }
        counted++;
        weight += own;
        if (Double.isInfinite(weight)) {
            throw new BadInputException(example.where() + ": the sum of the weights overflows. Scale them down.");
        }
        String label = labels == Labels.IGNORED ? "" : example.label();
        if (isKnown(label)) {
            labelled++;
            if (model.classes().isEmpty()) {
                compareValue(Cells.number(label), scores[0], own);
                addToBaseline(Cells.number(label), offset, own);
            } else {
                compareClass(label, scores, own);
            }
        } else if (labels == Labels.REQUIRED || !(label.isEmpty() || label.equals("0"))) {
            String reason = model.classes().isEmpty()
                    ? family.objectionToLabel(Cells.number(label)).orElseThrow()
                    : objection(model.classes());
            throw new BadInputException(
                    example.where() + ": " + reason + (labels == Labels.OPTIONAL ? ", or give --ignore-labels." : "."));
        }
        return scores;
    }

    private void compareClass(String label, double[] scores, double own) {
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

    private void compareValue(double actual, double score, double own) {
        loss += own * family.deviance(actual, score);
        calibration.add(family.mean(score), actual, own);
    }

    /**
     * A row with an offset has the deviance of one with none whose label is the rate, and whose weight grows with the
     * exposure. So the best constant beside the offsets is the weighted mean of the rates.
     */
    private void addToBaseline(double label, double offset, double own) {
        double rate = family.hasLogLink() ? label / family.mean(offset) : label - offset;
        double added = family.hasLogLink() ? own * family.mean((2 - family.power()) * offset) : own;
        double all = exposure + added;
        if (family.hasLogLink()) {
            double next = exposure / all * mean + added / all * rate;
            nullDeviance = totals().devianceAbout(next, family) + added * family.deviance(rate, family.score(next));
            mean = next;
        } else {
            // Welford's update: a plain sum of squares would lose the spread of labels that are far from zero.
            double distance = rate - mean;
            mean += added / all * distance;
            nullDeviance += added * distance * (rate - mean);
        }
        exposure = all;
    }

    /** Tells whether the model could be trained on the label. */
    private boolean isKnown(String label) {
        return model.classes().isEmpty()
                ? family.objectionToLabel(Cells.number(label)).isEmpty()
                : classNumbers.containsKey(label);
    }
}
