package org.atoll.cli.predict;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Examples;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.LibsvmExamples;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.table.Cut;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableExamples;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.table.TableShard;
import org.jspecify.annotations.Nullable;

/** Turns a file's rows into lines of predictions, in a command or in a task. */
final class Scorer {
    /**
     * What the user has asked for.
     *
     * @param threshold the least probability at which the later of two classes is predicted; null for the likelier
     * @param id a table's column to keep; empty for the one named in training, if it is there
     * @param weight the column by which rows count in the figures; empty for none
     * @param indexBase 0 or 1 to shift the weights, or -1
     */
    record Options(
            boolean probabilities,
            @Nullable Double threshold,
            boolean header,
            boolean ignoreLabels,
            boolean strict,
            String id,
            String weight,
            int indexBase,
            Dialect dialect) {}

    /** Takes each line, without its end. */
    @FunctionalInterface
    interface Lines {
        void accept(String line) throws IOException;
    }

    private final FittedModel model;
    private final Options options;

    /** The classes whose probabilities are written, as the model numbers them: in order, or of two the later. */
    private final int[] shown;

    Scorer(FittedModel stored, Options options) {
        this.options = options;
        if (options.indexBase >= 0 && !(stored.features() instanceof Features.Range)) {
            throw new BadInputException("--index-base is for models in LIBLINEAR's format. Leave that option out.");
        } else if (!options.id.isEmpty() && !(stored.features() instanceof NamedFeatures)) {
            throw new BadInputException("--id needs a model that was trained on a table. Leave that option out.");
        } else if (!options.weight.isEmpty() && !(stored.features() instanceof NamedFeatures)) {
            throw new BadInputException("--weight needs a model that was trained on a table. Leave that option out.");
        } else if (options.probabilities && !stored.solver().isLogistic()) {
            throw new BadInputException(
                    "--probabilities needs a logistic model, and this one's solver is " + stored.solver() + ".");
        }
        if (options.threshold != null) {
            checkThreshold(options.threshold, stored);
        }
        model = options.indexBase < 0
                ? stored
                : stored.withFeatures(
                        new Features.Range(options.indexBase, stored.features().count()));
        shown = Cells.sorted(model.classes()).stream()
                .skip(model.outputs() == 1 ? 1 : 0)
                .mapToInt(model.classes()::indexOf)
                .toArray();
    }

    private static void checkThreshold(double threshold, FittedModel model) {
        if (!(threshold >= 0 && threshold <= 1)) {
            throw new BadInputException("--threshold must be a probability from 0 to 1, not " + threshold + ".");
        } else if (!model.solver().isLogistic() || model.classes().size() != 2) {
            throw new BadInputException("--threshold needs a logistic model of two classes. Leave that option out.");
        }
    }

    Family family() {
        return model.family();
    }

    boolean readsTables() {
        return model.features() instanceof NamedFeatures;
    }

    Evaluation newEvaluation() {
        Evaluation evaluation =
                new Evaluation(model, options.ignoreLabels ? Evaluation.Labels.IGNORED : Evaluation.Labels.OPTIONAL);
        return options.threshold == null ? evaluation : evaluation.withThreshold(options.threshold);
    }

    /**
     * Scores all the rows of a stream, and closes it.
     *
     * @param header first takes the names of the columns, if the user has asked for them
     */
    void score(InputStream content, String file, Evaluation evaluation, Lines header, Lines lines) throws IOException {
        score(open(content, file), evaluation, header, lines);
    }

    /** Does the same for rows that have been opened. */
    void score(Examples rows, Evaluation evaluation, Lines header, Lines lines) throws IOException {
        if (options.header) {
            header.accept(header(rows instanceof TableExamples table && table.hasIds()));
        }
        evaluation.addAll(rows, (row, scores) -> lines.accept(line(row, scores, evaluation)));
    }

    static Lines linesOf(OutputStream out) {
        return line -> out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Opens a shard of a table, if it {@link #readsTables}. */
    TableExamples open(TableShard shard, Cut cut) throws IOException {
        TableOptions table = new TableOptions(model.origin().label(), options.weight, idColumn(), options.dialect)
                .withOffset(model.origin().offset());
        return new TableExamples(
                        shard, cut, (NamedFeatures) model.features(), table, List.of(options.id, options.weight))
                .strict(options.strict)
                .withEmptyRows();
    }

    private Examples open(InputStream content, String file) throws IOException {
        if (readsTables()) {
            return open(TableShard.of(content, file), Cut.START_OF_FILE);
        }
        IndexRange indices = options.indexBase == 1
                ? IndexRange.ANY.withoutZero("index 0 contradicts --index-base 1. Leave that option out")
                : IndexRange.ANY;
        return new LibsvmExamples(
                new RowReader(content, file, indices).allowWideIndices().allowNoLabel(), model.features());
    }

    private String idColumn() {
        return options.id.isEmpty() ? model.origin().id() : options.id;
    }

    private String header(boolean hasIds) {
        List<String> names = new ArrayList<>(hasIds ? List.of(idColumn()) : List.of());
        if (options.probabilities) {
            Arrays.stream(shown)
                    .forEach(k -> names.add("probability_" + model.classes().get(k)));
        } else {
            names.add("prediction");
        }
        return CSVFormat.RFC4180.format(names.toArray());
    }

    private String line(Examples row, double[] scores, Evaluation evaluation) {
        String prediction;
        if (options.probabilities) {
            double[] all = model.probabilities(scores);
            prediction =
                    Arrays.stream(shown).mapToObj(k -> Numbers.text(all[k])).collect(Collectors.joining(","));
        } else {
            String label = evaluation.prediction(scores);
            prediction = readsTables() ? CSVFormat.RFC4180.format(label) : label;
        }
        return row.id()
                .map(id -> CSVFormat.RFC4180.format(id) + "," + prediction)
                .orElse(prediction);
    }
}
