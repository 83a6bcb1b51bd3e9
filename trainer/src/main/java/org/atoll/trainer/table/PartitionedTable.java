package org.atoll.trainer.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A file's table, followed by the columns that its folders give it. A column that the file has is the file's. */
final class PartitionedTable extends Table {
    private final Table stored;
    private final int storedColumns;
    private final List<String> columns;
    private final List<String> values = new ArrayList<>();

    PartitionedTable(Table stored, Map<String, String> partition) {
        super(stored.file);
        this.stored = stored;
        storedColumns = stored.columns().size();
        columns = new ArrayList<>(stored.columns());
        partition.forEach((name, value) -> {
            if (storedColumns > 0 && stored.columns().stream().noneMatch(name::equalsIgnoreCase)) {
                columns.add(name);
                values.add(value);
            }
        });
    }

    /** Returns those of some columns that the file itself must have. */
    static List<String> inFile(List<String> wanted, Map<String, String> partition) {
        return wanted.stream()
                .filter(name -> partition.keySet().stream().noneMatch(name::equalsIgnoreCase))
                .toList();
    }

    @Override
    List<String> columns() {
        return columns;
    }

    @Override
    boolean next() throws IOException {
        return stored.next();
    }

    @Override
    void keepEmptyRows() {
        stored.keepEmptyRows();
    }

    @Override
    boolean isEmptyRow() {
        return stored.isEmptyRow();
    }

    @Override
    String text(int column) {
        return column < storedColumns ? stored.text(column) : values.get(column - storedColumns);
    }

    @Override
    String respell(int column, String cell) {
        return column < storedColumns ? stored.respell(column, cell) : cell;
    }

    /** A folder has a name of its own for a missing value, so any other is meant as text. */
    @Override
    boolean isQuoted(int column) {
        return column >= storedColumns || stored.isQuoted(column);
    }

    @Override
    boolean isIndex(int column) {
        return column < storedColumns && stored.isIndex(column);
    }

    @Override
    double plainNumber(int column) {
        return column < storedColumns ? stored.plainNumber(column) : Double.NaN;
    }

    @Override
    Location row() {
        return stored.row();
    }

    @Override
    Extent extent(TableShard shard) {
        return stored.extent(shard);
    }

    @Override
    long repeatedHeaders() {
        return stored.repeatedHeaders();
    }

    @Override
    List<String> notes() {
        return stored.notes();
    }

    @Override
    public void close() throws IOException {
        stored.close();
    }
}
