package org.atoll.trainer.table;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.atoll.trainer.model.CellCounts;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Examples;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.FeatureColumn;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.model.SparseRow;

/** A table's rows, as a model's features. Columns that the model does not use are passed over. */
public final class TableExamples implements Examples {
    private static final int NONE = -1;

    /** Squares of scores up to this size can be added up. */
    private static final double MAX_OFFSET = 1e100;

    private final TableShard shard;
    private final Table table;
    private final FeatureColumn[] columns;
    private final Feature.Kind[] kinds;
    private final int[] places;
    private final int label;
    private final int weight;
    private final int id;
    private final int group;
    private final int offset;
    private final SparseRow row = new SparseRow();
    private final CellCounts counts = new CellCounts();

    /** By {@link Table#textNumber}, one more than the feature of a level that has been looked up. */
    private int[] levelsOfTexts = {};

    private boolean isStrict;
    private boolean skipsWeightless;

    /**
     * Takes over the stream. Of the options it uses the dialect, and the label, weight, id and group, where the table
     * has them. The table must have their offset.
     *
     * @param required the columns that it must have beside the features'
     */
    public TableExamples(
            InputStream content, String file, NamedFeatures features, TableOptions options, List<String> required)
            throws IOException {
        this(TableShard.of(content, file), Cut.START_OF_FILE, features, options, required);
    }

    /** Does the same for the rows of a shard. */
    public TableExamples(TableShard shard, Cut cut, NamedFeatures features, TableOptions options, List<String> required)
            throws IOException {
        this(
                shard,
                Table.open(
                        shard,
                        cut,
                        options.dialect().withMissingWords(features.missingWords()),
                        wanted(features, options, required)),
                features,
                options,
                wanted(features, options, required));
    }

    TableExamples(TableShard shard, Table table, NamedFeatures features, TableOptions options, List<String> wanted) {
        this.shard = shard;
        this.table = table;
        columns = features.columns().toArray(FeatureColumn[]::new);
        kinds = Stream.of(columns).map(FeatureColumn::kind).toArray(Feature.Kind[]::new);
        Map<String, Integer> byName = new HashMap<>();
        List<String> names = Table.speltAs(
                Stream.concat(wanted.stream(), options.named().stream()).toList(), table.columns());
        for (int place = 0; place < names.size(); place++) {
            byName.put(names.get(place), place);
        }
        byName.remove("");
        places = Stream.of(columns)
                .mapToInt(column -> byName.getOrDefault(column.name(), NONE))
                .toArray();
        label = byName.getOrDefault(options.label(), NONE);
        weight = byName.getOrDefault(options.weight(), NONE);
        id = byName.getOrDefault(options.id(), NONE);
        group = byName.getOrDefault(options.foldBy(), NONE);
        offset = byName.getOrDefault(options.offset(), NONE);
    }

    /** Returns all the columns that a table must have. */
    static List<String> wanted(NamedFeatures features, TableOptions options, List<String> required) {
        return Stream.of(
                        features.columns().stream().map(FeatureColumn::name),
                        required.stream(),
                        Stream.of(options.offset()))
                .flatMap(names -> names)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** Passes over the rows of weight 0, whatever their cells are. Training has given those no features or classes. */
    public TableExamples withoutWeightlessRows() {
        skipsWeightless = true;
        return this;
    }

    /** Refuses a row with a blank or a new level, which otherwise gets its column's mean effect. */
    public TableExamples strict(boolean strict) {
        isStrict = strict;
        return this;
    }

    /** Returns a row's label, which is empty if it is missing. */
    static String label(Table table, int column) {
        double number = table.number(column);
        if (!Double.isNaN(number)) {
            return Numbers.text(number);
        }
        return table.isMissingLabel(column) ? "" : Cells.label(table.cell(column));
    }

    /** Returns a row's weight, which must be a number of 0 or more. */
    static double weight(Table table, int column) {
        double weight = table.anyNumber(column);
        if (Double.isNaN(weight) || weight < 0) {
            throw table.refusal(column, "a row's --weight must be a number of 0 or more");
        }
        return weight;
    }

    /** Returns a row's offset. A blank is refused, since any guess would change what the label means. */
    static double offset(Table table, int column) {
        double offset = table.anyNumber(column);
        if (!(Math.abs(offset) <= MAX_OFFSET)) {
            throw table.refusal(
                    column,
                    "a row's --offset must be a finite number, of at most 1e100. It is added to the score, so for an"
                            + " exposure it is the logarithm. Write 0 for none, and remove a row whose exposure is 0");
        }
        return offset + 0.0;
    }

    @Override
    public boolean next() throws IOException {
        do {
            if (!table.next()) {
                return false;
            }
        } while (skipsWeightless && weight() == 0);
        row.clear();
        for (int i = 0; i < places.length; i++) {
            double value = table.value(places[i], kinds[i]);
            FeatureColumn.Reading reading = Double.isNaN(value) ? encodeText(i) : columns[i].encode(value, row);
            if (reading != FeatureColumn.Reading.KNOWN) {
                countOrRefuse(i, reading);
            }
        }
        return true;
    }

    private FeatureColumn.Reading encodeText(int column) {
        int text = table.textNumber(places[column]);
        if (text >= 0 && text < levelsOfTexts.length && levelsOfTexts[text] > 0) {
            row.add(levelsOfTexts[text] - 1, 1);
            return FeatureColumn.Reading.KNOWN;
        }
        String cell = table.cell(places[column]);
        FeatureColumn.Reading reading =
                columns[column].encode(cell, !cell.isEmpty() && table.isQuoted(places[column]), row);
        if (text >= 0 && reading == FeatureColumn.Reading.KNOWN && kinds[column] == Feature.Kind.LEVEL) {
            levelsOfTexts = text < levelsOfTexts.length ? levelsOfTexts : Arrays.copyOf(levelsOfTexts, 2 * text + 1);
            levelsOfTexts[text] = row.features()[row.size() - 1] + 1;
        }
        return reading;
    }

    private void countOrRefuse(int column, FeatureColumn.Reading reading) {
        if (reading.objection().isPresent()) {
            throw table.refusal(places[column], reading.objection().get());
        } else if (isStrict) {
            throw table.refusal(places[column], "--strict refuses a blank, and a level that training never saw");
        }
        counts.add(columns[column].name(), reading);
    }

    /** Passes over all the rows, and says where they were. */
    Extent skipAll() throws IOException {
        boolean more = true;
        while (more) {
            more = table.next();
        }
        return table.extent(shard);
    }

    @Override
    public CellCounts counts() {
        return counts;
    }

    @Override
    public SparseRow row() {
        return row;
    }

    @Override
    public String label() {
        return label == NONE ? "" : label(table, label);
    }

    @Override
    public double weight() {
        return table.isEmptyRow() ? 0 : weight == NONE ? 1 : weight(table, weight);
    }

    @Override
    public double offset() {
        return offset == NONE ? 0 : offset(table, offset);
    }

    /** Tells whether the table has the column of the rows' ids. */
    public boolean hasIds() {
        return id != NONE;
    }

    @Override
    public Optional<String> id() {
        return id == NONE ? Optional.empty() : Optional.of(table.text(id));
    }

    @Override
    public Optional<String> group() {
        if (group == NONE) {
            return Optional.empty();
        } else if (table.isMissingLabel(group)) {
            throw table.refusal(
                    group, "the row has no value for --fold-by. Give it one, or quote a group of this name");
        }
        String cell = table.cell(group);
        return Optional.of(Math.abs(Cells.number(cell)) >= Cells.INEXACT ? cell : Cells.label(cell));
    }

    @Override
    public String where() {
        return label == NONE ? table.where() : table.where(label);
    }

    /** Has a row of empty cells be a row too, as pandas has it. Its weight is 0, so it counts in no figure. */
    public TableExamples withEmptyRows() {
        table.keepEmptyRows();
        return this;
    }

    @Override
    public void close() throws IOException {
        table.close();
    }
}
