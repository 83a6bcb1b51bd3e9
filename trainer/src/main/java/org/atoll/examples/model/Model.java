package org.atoll.examples.model;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.FeatureColumn;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.model.Softmax;
import org.atoll.trainer.model.SparseRow;
import org.jspecify.annotations.Nullable;

/**
 * A model of {@code atoll bgd} or of LIBLINEAR, for use in a program. It needs neither REEF nor Hadoop, and is safe for
 * many threads.
 *
 * <pre>{@code
 * Model model = Model.load(Path.of("penguins.model"));
 * String species = model.predict(Map.of("island", "Biscoe", "body_mass_g", 4300)).label();
 * }</pre>
 */
public final class Model {
    private final FittedModel fitted;

    /**
     * What a model makes of one row.
     *
     * @param label the likeliest class, or a regression's mean as text
     * @param score a regression's mean, the score of a model of two classes, or else the likeliest class's score
     * @param probabilities by class, in sorted order; none unless the model is logistic or softmax
     */
    public record Prediction(String label, double score, Map<String, Double> probabilities) {}

    private Model(FittedModel fitted) {
        this.fitted = fitted;
    }

    /**
     * Reads a model in either format.
     *
     * @throws BadInputException if the file is no model, or is damaged
     */
    public static Model load(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        }
    }

    /** Reads a model as {@link #load} does. The name is for messages. */
    public static Model read(InputStream in, String name) throws IOException {
        return new Model(ModelReader.read(in, name));
    }

    /** Returns the classes in sorted order; none for a regression. */
    public List<String> classes() {
        return Cells.sorted(fitted.classes());
    }

    /** Returns the columns that a table's model uses, with its offset last; none for any other. */
    public List<String> columns() {
        return fitted.features() instanceof NamedFeatures named
                ? Stream.concat(
                                named.columns().stream().map(FeatureColumn::name),
                                Stream.of(fitted.origin().offset()))
                        .filter(name -> !name.isEmpty())
                        .toList()
                : List.of();
    }

    /** Scores a dense row, whose first value has the model's first index: 1, or 0 after training on zero-based rows. */
    public Prediction predict(double[] values) {
        if (!(fitted.features() instanceof Features.Range range)) {
            throw new IllegalArgumentException("This model needs its values by column, or by index");
        }
        return predict(
                LongStream.range(0, values.length).map(i -> i + range.base()).toArray(), values);
    }

    /** Scores a sparse row, whose indices are those of the training file. One that training never saw counts as 0. */
    public Prediction predict(long[] indices, double[] values) {
        if (fitted.features() instanceof NamedFeatures || indices.length != values.length) {
            throw new IllegalArgumentException(
                    "This needs a model of LIBSVM rows, and as many values as indices; a table's model takes a Map");
        }
        SparseRow row = new SparseRow();
        for (int i = 0; i < indices.length; i++) {
            row.add(fitted.features().find(indices[i]), values[i]);
        }
        return predict(row, 0);
    }

    /**
     * Scores a table's row, which has text, a number, a boolean, a date or null for each of {@link #columns}. Null is a
     * missing cell.
     *
     * @throws IllegalArgumentException if it lacks one of them, or has a cell that does not suit its column
     */
    public Prediction predict(Map<String, ? extends @Nullable Object> cells) {
        if (!(fitted.features() instanceof NamedFeatures named)) {
            throw new IllegalArgumentException("This model was not trained on a table, so it has no columns");
        }
        SparseRow row = new SparseRow();
        for (FeatureColumn column : named.columns()) {
            String text = textOf(column.name(), cells);
            String stripped = Cells.strip(text);
            boolean isMissing = Cells.isAmong(stripped, named.missingWords());
            // A program has null for a missing cell, so its text is meant as text.
            Optional<String> objection =
                    column.encode(isMissing ? "" : stripped, true, row).objection();
            if (objection.isPresent()) {
                throw refusal(column.name(), text, objection.get());
            }
        }
        return predict(row, fitted.origin().offset().isEmpty() ? 0 : offset(cells, named));
    }

    private double offset(Map<String, ? extends @Nullable Object> cells, NamedFeatures named) {
        String column = fitted.origin().offset();
        String text = Cells.strip(textOf(column, cells));
        double offset = Cells.isAmong(text, named.missingWords()) ? Double.NaN : Cells.number(text);
        Optional<String> objection = Double.isNaN(offset)
                ? Optional.of("it is the offset, which must be a finite number, such as the logarithm of an exposure")
                : fitted.family().objectionToOffset(offset);
        if (objection.isPresent()) {
            throw refusal(column, text, objection.get());
        }
        return offset;
    }

    private static IllegalArgumentException refusal(String column, String text, String reason) {
        return new IllegalArgumentException(
                "The column " + Excerpt.of(column) + " cannot take " + Excerpt.of(text) + ": " + reason);
    }

    private static String textOf(String column, Map<String, ? extends @Nullable Object> cells) {
        Object cell = cells.get(keyOf(column, cells));
        return cell instanceof Double real ? Numbers.text(real) : Objects.toString(cell, "");
    }

    private static String keyOf(String column, Map<String, ? extends @Nullable Object> cells) {
        List<String> keys = cells.containsKey(column)
                ? List.of(column)
                : cells.keySet().stream().filter(column::equalsIgnoreCase).toList();
        if (keys.size() != 1) {
            throw new IllegalArgumentException("The row has no column " + Excerpt.of(column));
        }
        return keys.get(0);
    }

    private Prediction predict(SparseRow row, double offset) {
        double[] scores = fitted.scores(row, offset);
        if (fitted.overflows(scores)) {
            throw new IllegalArgumentException("The row's values are not finite, or so large that its score overflows");
        }
        Map<String, Double> probabilities = new LinkedHashMap<>();
        if (fitted.solver().isLogistic()) {
            classes().forEach(name -> probabilities.put(name, 0.0));
            double[] byClass = fitted.probabilities(scores);
            for (int k = 0; k < byClass.length; k++) {
                probabilities.put(fitted.classes().get(k), byClass[k]);
            }
        }
        return new Prediction(
                fitted.label(scores),
                fitted.family().mean(scores[Softmax.largest(scores, 0, scores.length)]),
                Collections.unmodifiableMap(probabilities));
    }
}
