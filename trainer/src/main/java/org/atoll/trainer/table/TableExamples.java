package org.atoll.trainer.table;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.atoll.trainer.model.CellCounts;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Examples;
import org.atoll.trainer.model.FeatureColumn;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.model.SparseRow;

/** A table's rows, as a model's features. Columns that the model does not use are passed over. */
public final class TableExamples implements Examples {
    private static final int NONE = -1;

    /** From here on, a double cannot tell one whole number from the next. */
    private static final double INEXACT = 0x1p53;

    /** Squares of scores up to this size can be added up. */
    private static final double MAX_OFFSET = 1e100;

    private final Table table;
    private final List<FeatureColumn> columns;
    private final int[] places;
    private final int label;
    private final int weight;
    private final int id;
    private final int group;
    private final int offset;
    private final SparseRow row = new SparseRow();
    private final CellCounts counts = new CellCounts();
    private boolean isStrict;

    /**
     * Takes over the stream. Of the options it uses the dialect, and the label, weight, id and group, where the table
     * has them. The table must have their offset.
     *
     * @param required the columns that it must have beside the features'
     */
    public TableExamples(
            InputStream content, String file, NamedFeatures features, TableOptions options, List<String> required)
            throws IOException {
        columns = List.copyOf(features.columns());
        List<String> wanted = Stream.of(
                        columns.stream().map(FeatureColumn::name), required.stream(), Stream.of(options.offset()))
                .flatMap(names -> names)
                .filter(name -> !name.isEmpty())
                .toList();
        table = Table.open(content, file, options.dialect().withMissingWords(features.missingWords()), wanted);
        Map<String, Integer> byName = new HashMap<>();
        List<String> names = Table.speltAs(
                Stream.concat(wanted.stream(), options.named().stream()).toList(), table.columns());
        for (int place = 0; place < names.size(); place++) {
            byName.put(names.get(place), place);
        }
        byName.remove("");
        places = columns.stream()
                .mapToInt(column -> byName.getOrDefault(column.name(), NONE))
                .toArray();
        label = byName.getOrDefault(options.label(), NONE);
        weight = byName.getOrDefault(options.weight(), NONE);
        id = byName.getOrDefault(options.id(), NONE);
        group = byName.getOrDefault(options.foldBy(), NONE);
        offset = byName.getOrDefault(options.offset(), NONE);
    }

    /** Refuses a row with a blank or a new level, which otherwise gets its column's mean effect. */
    public TableExamples strict(boolean strict) {
        isStrict = strict;
        return this;
    }

    /** Returns a row's weight, which must be a number of 0 or more. */
    static double weight(Table table, int column) {
        double weight = Cells.number(table.cell(column));
        if (Double.isNaN(weight) || weight < 0) {
            throw table.refusal(column, "a row's --weight must be a number of 0 or more");
        }
        return weight;
    }

    /** Returns a row's offset. A blank is refused, since any guess would change what the label means. */
    static double offset(Table table, int column) {
        double offset = Cells.number(table.cell(column));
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
        if (!table.next()) {
            return false;
        }
        row.clear();
        for (int i = 0; i < places.length; i++) {
            String cell = table.cell(places[i]);
            FeatureColumn.Reading reading =
                    columns.get(i).encode(cell, !cell.isEmpty() && table.isQuoted(places[i]), row);
            if (reading.objection().isPresent()) {
                throw table.refusal(places[i], reading.objection().get());
            } else if (isStrict && reading != FeatureColumn.Reading.KNOWN) {
                throw table.refusal(places[i], "--strict refuses a blank, and a level that training never saw");
            }
            counts.add(columns.get(i).name(), reading);
        }
        return true;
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
        return label == NONE || table.isMissingLabel(label) ? "" : Cells.label(table.cell(label));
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
        return Optional.of(Math.abs(Cells.number(cell)) >= INEXACT ? cell : Cells.label(cell));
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
