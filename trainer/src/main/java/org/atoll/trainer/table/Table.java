package org.atoll.trainer.table;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.files.FilePart;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Feature;
import org.jspecify.annotations.Nullable;

/** A cursor over a table's rows, whose cells are text whatever the kind of file. */
abstract sealed class Table implements Closeable permits CsvTable, KeptTable, ParquetTable, PartitionedTable {
    static final int MAX_COLUMNS = 100_000;

    /** Of a name, or a cell that is used. */
    static final int MAX_CELL_CHARACTERS = 10_000;

    /** What pandas calls an index with no name, in Parquet and after reading its own CSV. */
    private static final Pattern PANDAS_INDEX = Pattern.compile("__index_level_\\d+__|Unnamed: 0(\\.\\d+)?");

    private static final int MAX_COLUMNS_NAMED = 20;

    final String file;

    private List<String> missingWords = List.of();
    private double[] missingNumbers = {};
    private @Nullable DateFormat dateFormat;

    Table(String file) {
        this.file = file;
    }

    /**
     * Opens a shard's rows. A file that is empty has neither columns nor rows.
     *
     * @param wanted columns that it must have, by which a header is told from a title above it
     */
    static Table open(TableShard shard, Cut cut, Dialect dialect, List<String> wanted) throws IOException {
        FilePart part = shard.part();
        InputStream content = part == null ? shard.whole().open() : part.open(0);
        Closeable opened = content;
        try {
            PushbackInputStream in = new PushbackInputStream(content, ParquetTable.START_BYTES);
            Map<String, String> partition = DataFiles.partitionOf(shard.file());
            Table stored = ParquetTable.isAtStartOf(in)
                    ? ParquetTable.open(in, shard)
                    : new CsvTable(in, shard, cut, dialect, PartitionedTable.inFile(wanted, partition));
            Table table = partition.isEmpty() ? stored : new PartitionedTable(stored, partition);
            opened = table;
            table.checkColumns(wanted);
            table.missingWords = dialect.missingWords();
            table.missingNumbers = dialect.missingWords().stream()
                    .mapToDouble(Cells::number)
                    .sorted()
                    .toArray();
            table.dateFormat = dialect.dateFormat().isEmpty() ? null : new DateFormat(dialect.dateFormat());
            return table;
        } catch (IOException | RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    /** Returns the names, of which any may be empty. */
    abstract List<String> columns();

    /** Moves to the next row, and tells whether there is one. */
    abstract boolean next() throws IOException;

    /** Has {@link #next} stop at a text file's rows of empty cells too, which it otherwise skips. */
    void keepEmptyRows() {}

    /** Tells whether this row is one that only {@link #keepEmptyRows} has kept. */
    boolean isEmptyRow() {
        return false;
    }

    /** Returns a cell as the file has it. */
    abstract String text(int column);

    /** Names the file and the row. */
    abstract Location row();

    /**
     * Returns a cell's value if that can be had without its text, and otherwise NaN. Digits with a leading zero may be
     * a code, so they need their text.
     */
    abstract double plainNumber(int column);

    /** Returns what {@link Cells#number} makes of the {@link #cell}, or NaN where that needs the text. */
    final double number(int column) {
        double number = dateFormat == null ? plainNumber(column) : Double.NaN;
        return missingNumbers.length > 0 && Arrays.binarySearch(missingNumbers, number) >= 0 ? Double.NaN : number;
    }

    /** Returns what {@link Cells#number} makes of the {@link #cell}. */
    final double anyNumber(int column) {
        double number = number(column);
        return Double.isNaN(number) ? Cells.number(cell(column)) : number;
    }

    /** Does as {@link #number} does, for a cell of a feature of any kind. */
    double value(int column, Feature.Kind kind) {
        return kind.isValue() && !kind.isTime() ? number(column) : Double.NaN;
    }

    /** Returns a small number that only cells with this column, text and quotes have, or -1 if it knows of none. */
    int textNumber(int column) {
        return -1;
    }

    /** Says where the rows of a shard have been found, once all have been read. */
    Extent extent(TableShard shard) {
        return new Extent(shard.number(), shard.startsFile(), 0, 0, 0);
    }

    /** Returns how often the header has come again so far. */
    long repeatedHeaders() {
        return 0;
    }

    final String where() {
        return row().toString();
    }

    /** Tells whether a column is the index of a pandas frame, which names the rows and often follows their label. */
    boolean isIndex(int column) {
        return PANDAS_INDEX.matcher(columns().get(column)).matches();
    }

    /** Says what has been skipped above the header, other than blank lines. */
    List<String> notes() {
        return List.of();
    }

    /** Tells whether the file marks a cell as text, where it could also be a word for missing. */
    abstract boolean isQuoted(int column);

    /** Returns the names, with those that differ only in case from a wanted one spelt as that one is. */
    static List<String> speltAs(List<String> wanted, List<String> names) {
        Set<String> exact = new HashSet<>(wanted);
        exact.retainAll(new HashSet<>(names));
        Map<String, List<String>> own = byLowerCase(names, exact);
        Map<String, List<String>> theirs = byLowerCase(wanted, exact);
        return names.stream()
                .map(name -> {
                    String key = name.toLowerCase(Locale.ROOT);
                    List<String> matches = theirs.getOrDefault(key, List.of());
                    boolean isUnique = matches.size() == 1
                            && own.getOrDefault(key, List.of()).equals(List.of(name));
                    return isUnique ? matches.get(0) : name;
                })
                .toList();
    }

    private static Map<String, List<String>> byLowerCase(List<String> names, Set<String> except) {
        return names.stream()
                .distinct()
                .filter(name -> !except.contains(name))
                .collect(Collectors.groupingBy(name -> name.toLowerCase(Locale.ROOT)));
    }

    final boolean isMissingLabel(int column) {
        String cell = cell(column);
        return cell.isEmpty() || (Cells.isMissingValue(cell) && !isQuoted(column));
    }

    /**
     * Returns a cell for {@link Cells} to read: stripped, and with what the dialect says of it applied. It is empty if
     * it is one of the user's words for missing, in the file's spelling or in the plain one.
     */
    final String cell(int column) {
        String written = Cells.strip(text(column));
        if (written.length() > MAX_CELL_CHARACTERS) {
            throw refusal(column, "a cell has at most " + MAX_CELL_CHARACTERS + " characters. --ignore the column");
        } else if (isMissingWord(written)) {
            return "";
        }
        String plain = respell(column, withIsoDate(column, written));
        return !plain.equals(written) && isMissingWord(plain) ? "" : plain;
    }

    /** Undoes the spellings that are peculiar to this kind of file, such as a decimal comma. */
    String respell(int column, String cell) {
        return cell;
    }

    private boolean isMissingWord(String cell) {
        return Cells.isAmong(cell, missingWords);
    }

    private String withIsoDate(int column, String cell) {
        return dateFormat == null
                ? cell
                : dateFormat
                        .toIso(cell)
                        .orElseThrow(() -> refusal(column, "this date does not have the --date-format"));
    }

    /** Names a cell, with its text. */
    final String where(int column) {
        return locate(column).toString();
    }

    final Location locate(int column) {
        Location row = row();
        String name = Excerpt.of(columns().get(column));
        return new Location(
                row.before(), row.line(), ", column " + (column + 1) + " " + name + ", " + Excerpt.of(text(column)));
    }

    final BadInputException refusal(int column, String reason) {
        return new BadInputException(where(column) + ": " + reason + ".");
    }

    private void checkColumns(List<String> wanted) {
        if (columns().size() > MAX_COLUMNS) {
            throw new BadInputException(file + " has more than the limit of " + MAX_COLUMNS + " columns.");
        }
        Set<String> seen = new HashSet<>();
        for (String name : columns()) {
            if (name.length() > MAX_CELL_CHARACTERS || (!name.isEmpty() && !seen.add(name))) {
                throw new BadInputException(
                        file + ": the column's name " + Excerpt.of(name) + " is repeated or too long. Rename it.");
            }
        }
        seen.addAll(speltAs(wanted, columns()));
        for (String name : wanted) {
            if (!columns().isEmpty() && !seen.contains(name)) {
                throw new BadInputException(file + " has no column " + Excerpt.of(name) + ". Its columns are "
                        + columns().stream()
                                .limit(MAX_COLUMNS_NAMED)
                                .map(Excerpt::of)
                                .collect(Collectors.joining(", "))
                        + (columns().size() > MAX_COLUMNS_NAMED ? " and more" : "")
                        + ". A text file needs a header; see also --delimiter and --encoding.");
            }
        }
    }
}
