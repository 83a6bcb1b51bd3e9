package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.FittedModel;
import org.jspecify.annotations.Nullable;

/** What a reading finds in some shards of a table: all that is needed to give its columns their features. */
public final class TableSummary {
    private static final int MAX_NOTES = 10;

    /** As a block of rows keeps them. */
    private static final int BYTES_PER_VALUE = 12;

    /** A shard keeps so many numbers of all its columns, in case that other shards show them to be levels. */
    private static final int POSSIBLE_LEVELS = 4000;

    private static final int BYTES_PER_RESERVATION = 1 << 16;

    /** A column draws a warning if it has this many levels, and more than half as many as it has cells. */
    private static final int MANY_LEVELS = 20;

    /** For each number of features' columns that a file has, such a file. */
    private final NavigableMap<Integer, String> layouts = new TreeMap<>();

    private final Map<String, ColumnSummary> columns = new TreeMap<>();
    private final NavigableSet<String> classes = new TreeSet<>();
    private final NavigableSet<String> notes = new TreeSet<>();
    private final NavigableMap<String, Long> repeatedHeaders = new TreeMap<>();
    private final List<Extent> extents = new ArrayList<>();
    private long rows;
    private double largestWeight;
    private double leastWeight = Double.POSITIVE_INFINITY;

    /** Returns one that only says where a shard's rows are. */
    static TableSummary of(Extent extent) {
        TableSummary summary = new TableSummary();
        summary.extents.add(extent);
        return summary;
    }

    /**
     * Reads all the rows of a table into this empty summary, and returns the cells that training needs.
     *
     * @param family null if a label is a class
     * @param valuesToKeep as in {@link Cuts}
     * @param memory hears of the bytes that this takes, and that the rows will
     */
    KeptTable read(
            Table table,
            TableOptions options,
            @Nullable Family family,
            Map<String, Integer> valuesToKeep,
            LongConsumer memory)
            throws IOException {
        List<String> names = Table.speltAs(options.named(), table.columns());
        int[] features = IntStream.range(0, names.size())
                .filter(place -> options.isFeature(names.get(place)) && !skipsIndex(table, place, options))
                .toArray();
        int[] unnamed = IntStream.of(features)
                .filter(place -> names.get(place).isEmpty())
                .toArray();
        int[] used = IntStream.of(features)
                .filter(place -> !names.get(place).isEmpty())
                .toArray();
        int[] others = options.trainedWith().stream()
                .mapToInt(names::indexOf)
                .filter(place -> place >= 0)
                .toArray();
        int usualValues = Math.min(ColumnSummary.MAX_VALUE_LEVELS, POSSIBLE_LEVELS / Math.max(1, used.length));
        ColumnSummary[] summaries = new ColumnSummary[used.length];
        for (int i = 0; i < used.length; i++) {
            String name = names.get(used[i]);
            summaries[i] = new ColumnSummary(
                    ColumnSummary.Role.of(name, options), valuesToKeep.getOrDefault(name, usualValues));
            columns.put(name, summaries[i]);
        }
        KeptTable kept = new KeptTable(
                table.file,
                IntStream.concat(IntStream.of(used), IntStream.of(others))
                        .mapToObj(names::get)
                        .toList());
        int label = names.indexOf(options.label());
        int weight = options.weight().isEmpty() ? -1 : names.indexOf(options.weight());
        int offset = options.offset().isEmpty() ? -1 : names.indexOf(options.offset());
        long bytes = 0;
        while (table.next()) {
            double copies = weight < 0 ? 1 : TableExamples.weight(table, weight);
            rows++;
            addWeight(copies);
            if (copies == 0) {
                continue;
            }
            addLabel(table, label, family);
            if (offset >= 0) {
                checkOffset(table, offset, family);
            }
            checkBlank(table, unnamed);
            bytes += addCells(table, used, summaries, others, copies, kept);
            if (bytes >= BYTES_PER_RESERVATION) {
                memory.accept(bytes);
                bytes = 0;
            }
        }
        memory.accept(bytes);
        finish(table);
        return kept;
    }

    /** Returns the bytes that the row takes. */
    private static long addCells(
            Table table, int[] used, ColumnSummary[] summaries, int[] others, double copies, KeptTable kept) {
        long bytes = 0;
        for (int i = 0; i < used.length; i++) {
            double number = summaries[i].takesNumbers() ? table.number(used[i]) : Double.NaN;
            if (Double.isNaN(number)) {
                bytes += summaries[i].add(table, used[i], copies, kept, i);
            } else {
                summaries[i].addNumber(number, copies);
                kept.setNumber(i, number);
            }
        }
        for (int i = 0; i < others.length; i++) {
            kept.copy(used.length + i, table, others[i]);
        }
        return bytes + (long) BYTES_PER_VALUE * kept.addRow();
    }

    private static void checkBlank(Table table, int[] unnamed) {
        for (int place : unnamed) {
            if (!table.text(place).isBlank()) {
                throw table.refusal(place, "the column has no name. Name it, or leave it out with --ignore ''");
            }
        }
    }

    private void finish(Table table) {
        columns.values().forEach(ColumnSummary::finish);
        if (!table.columns().isEmpty()) {
            layouts.put(columns.size(), table.file);
        }
        notes.addAll(table.notes());
        if (table.repeatedHeaders() > 0) {
            repeatedHeaders.put(table.file, table.repeatedHeaders());
        }
    }

    TableSummary withoutColumns() {
        columns.clear();
        return this;
    }

    /** Makes up for lines above the rows that were not known when those were read. */
    void lowerBy(long lines) {
        columns.values().forEach(column -> column.lowerBy(lines));
    }

    boolean lacksValues(String name) {
        ColumnSummary column = columns.get(name);
        return column != null && column.lacksValues();
    }

    /** Returns the columns whose numbers some shard has dropped though they may be levels, and how many to keep. */
    public Map<String, Integer> valuesWanted() {
        Map<String, Integer> wanted = new TreeMap<>();
        columns.forEach((name, column) -> wanted.put(name, column.valuesWanted()));
        wanted.values().removeIf(count -> count == 0);
        return wanted;
    }

    /** Returns those of the shards whose cuts are not settled. */
    public List<Extent> extents() {
        return List.copyOf(extents);
    }

    /** An index is a feature only if the user has said how to read it. */
    private boolean skipsIndex(Table table, int column, TableOptions options) {
        String name = table.columns().get(column);
        boolean skipped = table.isIndex(column) && options.named().stream().noneMatch(name::equalsIgnoreCase);
        if (skipped) {
            notes.add("Column " + Excerpt.of(name) + ": pandas' index, which is no feature");
        }
        return skipped;
    }

    private void addLabel(Table table, int column, @Nullable Family family) {
        if (Double.isNaN(table.number(column)) && table.isMissingLabel(column)) {
            throw table.refusal(
                    column, "the row has no label. Give it one or remove the row, or quote a class of this name");
        } else if (family != null) {
            double label = table.anyNumber(column);
            Optional<String> objection = Double.isNaN(label)
                    ? Optional.of("--loss " + family.loss() + " needs a number as the label. See also --decimal-comma")
                    : family.objectionToLabel(label);
            if (objection.isPresent()) {
                throw table.refusal(column, objection.get());
            }
        } else if (classes.size() <= FittedModel.MAX_CLASSES) {
            classes.add(TableExamples.label(table, column));
        }
    }

    private static void checkOffset(Table table, int column, @Nullable Family family) {
        double offset = TableExamples.offset(table, column);
        Optional<String> objection = family == null ? Optional.empty() : family.objectionToOffset(offset);
        if (objection.isPresent()) {
            throw table.refusal(column, objection.get());
        }
    }

    private void addWeight(double weight) {
        largestWeight = Math.max(largestWeight, weight);
        leastWeight = weight > 0 ? Math.min(leastWeight, weight) : leastWeight;
    }

    /** Adds another's rows, and takes over its parts. */
    public void merge(TableSummary other) {
        other.layouts.forEach(layouts::putIfAbsent);
        other.columns.forEach((name, column) -> columns.merge(name, column, (own, theirs) -> {
            own.merge(theirs);
            return own;
        }));
        classes.addAll(other.classes);
        notes.addAll(other.notes);
        while (notes.size() > MAX_NOTES) {
            notes.pollLast();
        }
        other.repeatedHeaders.forEach((file, count) -> repeatedHeaders.merge(file, count, Long::sum));
        while (repeatedHeaders.size() > MAX_NOTES) {
            repeatedHeaders.pollLastEntry();
        }
        extents.addAll(other.extents);
        rows += other.rows;
        largestWeight = Math.max(largestWeight, other.largestWeight);
        leastWeight = Math.min(leastWeight, other.leastWeight);
    }

    public long rows() {
        return rows;
    }

    /** Returns the classes in order. Past the limit, there are only some more than that. */
    public List<String> classes() {
        return Cells.sorted(classes);
    }

    public double largestWeight() {
        return largestWeight;
    }

    /** Returns the least that is above zero. */
    public double leastWeight() {
        return leastWeight;
    }

    /**
     * Returns the features, numbered by name.
     *
     * @throws BadInputException if a column is ambiguous, or the files differ in their columns
     */
    public List<Feature> features() {
        if (!layouts.isEmpty() && layouts.firstKey() < columns.size()) {
            throw new BadInputException(
                    "The files differ in their columns: " + layouts.firstEntry().getValue()
                            + " has " + layouts.firstKey() + " of the " + columns.size()
                            + " that are used. Give all of them the same header, in any order.");
        }
        return columns.entrySet().stream()
                .flatMap(column -> column.getValue().features(column.getKey()).stream())
                .toList();
    }

    /** Returns the weighted mean of a column's numbers, or a level's share of the weight. */
    public double mean(Feature feature) {
        return Objects.requireNonNull(columns.get(feature.column())).mean(feature);
    }

    /** Returns the share of the weight that a column of numbers has in its missing cells. */
    public double missingShare(String column) {
        return Objects.requireNonNull(columns.get(column)).missingShare();
    }

    public double deviation(String column) {
        return Objects.requireNonNull(columns.get(column)).deviation();
    }

    /** Says how each column was read, and what was skipped, a line each. */
    public List<String> report() {
        Stream<String> repeats = repeatedHeaders.entrySet().stream()
                .map(file -> file.getKey() + ": " + file.getValue() + " repeats of the header were skipped");
        List<String> lines = new ArrayList<>(
                Stream.concat(notes.stream(), repeats).sorted().limit(MAX_NOTES).toList());
        columns.forEach((name, column) -> lines.add("Column " + Excerpt.of(name) + ": " + column.describe(name)));
        return lines;
    }

    /** Returns a warning for each column that seems to identify the rows, or to spell one level in two ways. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        columns.forEach((name, column) -> {
            int levels = column.features(name).size();
            if (levels >= MANY_LEVELS && 2L * levels > rows - column.missing()) {
                warnings.add("the column " + Excerpt.of(name) + " has a level for nearly every row, so the model"
                        + " will learn the rows by heart. Name it in --ignore or --id.");
            }
            alikeLevels(column.features(name))
                    .ifPresent(alike -> warnings.add("the column " + Excerpt.of(name) + " has the levels " + alike
                            + ", which are kept apart. Write them alike if they are one."));
        });
        return warnings;
    }

    /** Names the first two levels that differ only in their case, their line ends or their leading zeros. */
    private static Optional<String> alikeLevels(List<Feature> features) {
        Map<String, String> seen = new HashMap<>();
        for (Feature feature : features) {
            String other = feature.level().isEmpty() ? null : seen.put(Cells.loosely(feature.level()), feature.level());
            if (other != null) {
                return Optional.of(Excerpt.of(other) + " and " + Excerpt.of(feature.level()));
            }
        }
        return Optional.empty();
    }

    public byte[] toBytes() {
        return Texts.bytes(out -> {
            Texts.write(columns.keySet(), out);
            for (ColumnSummary column : columns.values()) {
                column.writeTo(out);
            }
            Texts.write(layouts.values(), out);
            for (int count : layouts.keySet()) {
                out.writeInt(count);
            }
            Texts.write(classes, out);
            Texts.write(notes, out);
            Texts.write(repeatedHeaders.keySet(), out);
            for (long count : repeatedHeaders.values()) {
                out.writeLong(count);
            }
            out.writeInt(extents.size());
            for (Extent extent : extents) {
                extent.writeTo(out);
            }
            out.writeLong(rows);
            out.writeDouble(largestWeight);
            out.writeDouble(leastWeight);
        });
    }

    public static TableSummary fromBytes(byte[] bytes) {
        DataInput in = Texts.input(bytes);
        TableSummary summary = new TableSummary();
        try {
            for (String name : Texts.read(in)) {
                summary.columns.put(name, ColumnSummary.readFrom(in));
            }
            for (String file : Texts.read(in)) {
                summary.layouts.put(in.readInt(), file);
            }
            summary.classes.addAll(Texts.read(in));
            summary.notes.addAll(Texts.read(in));
            for (String file : Texts.read(in)) {
                summary.repeatedHeaders.put(file, in.readLong());
            }
            for (int left = in.readInt(); left > 0; left--) {
                summary.extents.add(Extent.readFrom(in));
            }
            summary.rows = in.readLong();
            summary.largestWeight = in.readDouble();
            summary.leastWeight = in.readDouble();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return summary;
    }
}
