package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.Times;
import org.jspecify.annotations.Nullable;

/** What one column's cells are. Summaries of parts merge into the same, however the rows were divided. */
final class ColumnSummary {
    static final int MAX_LEVELS = 1_000_000;

    /** A column of words may have so many numbers and times among its levels without being named categorical. */
    private static final int MAX_VALUE_LEVELS = 100;

    /** So many runs of digits are remembered, in case that one with a leading zero shows them to be codes. */
    private static final int MAX_POSSIBLE_CODES = 5000;

    private static final int BYTES_PER_LEVEL = 180;

    /** What the user has said of the column. */
    enum Role {
        UNSTATED,
        CATEGORICAL,
        NUMERIC;

        static Role of(String column, TableOptions options) {
            if (options.categorical().contains(column)) {
                return CATEGORICAL;
            }
            return options.numeric().contains(column) ? NUMERIC : UNSTATED;
        }
    }

    /** What a cell looks like. */
    private enum Look {
        NULL,
        /** Missing among numbers, and a level among words. */
        MISSING_VALUE,
        ZERO_OR_ONE,
        NUMBER,
        CODE,
        TIME,
        TIME_OF_DAY,
        BOOLEAN,
        AMBIGUOUS_NUMBER,
        AMBIGUOUS_TIME,
        WORD
    }

    /** How many cells have a look, and where the first is. */
    private static final class Count {
        private final String first;
        private long cells;

        Count(String first, long cells) {
            this.first = first;
            this.cells = cells;
        }

        Count plus(Count other) {
            return new Count(first.compareTo(other.first) <= 0 ? first : other.first, cells + other.cells);
        }
    }

    private final Role role;
    private final Map<Look, Count> counts = new EnumMap<>(Look.class);

    // The weight of each level. Those that are numbers or times are apart, since most columns need none of them.
    private final Map<String, ExactSum> words = new HashMap<>();
    private final Map<String, ExactSum> values = new HashMap<>();
    private boolean lacksValues;

    /** A bit for each of {@link Cells#BOOLEAN_WORDS} that occurs. */
    private int booleanWords;

    private final Moments moments;
    private @Nullable BigDecimal totalWeight;

    ColumnSummary(Role role) {
        this(role, new Moments());
    }

    private ColumnSummary(Role role, Moments moments) {
        this.role = role;
        this.moments = moments;
    }

    /** Counts a table's current cell, and returns the bytes by which this has grown. */
    long add(Table table, int column, double weight) {
        String cell = table.cell(column);
        boolean isNull = Cells.isNull(cell) && (cell.isEmpty() || !table.isQuoted(column));
        Look look = isNull ? Look.NULL : role == Role.CATEGORICAL ? Look.WORD : examine(cell, weight);
        Count count = counts.get(look);
        if (count == null) {
            counts.put(look, new Count(table.where(column), 1));
        } else {
            count.cells++;
        }
        boolean isValue = look == Look.ZERO_OR_ONE
                || look == Look.NUMBER
                || look == Look.CODE
                || look == Look.TIME
                || look == Look.TIME_OF_DAY;
        if (isValue && lacksValues) {
            return 0;
        }
        Map<String, ExactSum> levels = isValue ? values : words;
        int before = levels.size();
        levels.computeIfAbsent(isNull ? "" : Cells.level(cell), level -> new ExactSum())
                .add(weight);
        if (levels.size() == before) {
            return 0;
        }
        int most = Cells.isDigits(cell) ? MAX_POSSIBLE_CODES : MAX_VALUE_LEVELS;
        if (isValue && values.size() > most && !hasCodes()) {
            lacksValues = true;
            values.clear();
        }
        checkLevels(table.columns().get(column));
        return isValue && !hasCodes() ? 0 : BYTES_PER_LEVEL + 2L * cell.length();
    }

    private Look examine(String cell, double weight) {
        double number = Cells.number(cell);
        if (!Double.isNaN(number)) {
            moments.add(number, weight);
            if (Cells.isCode(cell) && role != Role.NUMERIC) {
                return Look.CODE;
            }
            return number == 0 || number == 1 ? Look.ZERO_OR_ONE : Look.NUMBER;
        } else if (Cells.isMissingValue(cell)) {
            return Look.MISSING_VALUE;
        }
        int word = Cells.booleanWord(cell);
        if (word >= 0) {
            booleanWords |= 1 << word;
            moments.add(word % 2, weight);
            return Look.BOOLEAN;
        }
        double days = Times.days(cell);
        if (!Double.isNaN(days)) {
            moments.add(days, weight);
            return Times.isTimeOfDay(cell) ? Look.TIME_OF_DAY : Look.TIME;
        }
        return Cells.isAmbiguousNumber(cell)
                ? Look.AMBIGUOUS_NUMBER
                : Times.isAmbiguous(cell) ? Look.AMBIGUOUS_TIME : Look.WORD;
    }

    void merge(ColumnSummary other) {
        other.counts.forEach((look, count) -> counts.merge(look, count, Count::plus));
        other.words.forEach((level, weight) -> words.merge(level, weight, ExactSum::merge));
        other.values.forEach((level, weight) -> values.merge(level, weight, ExactSum::merge));
        lacksValues |= other.lacksValues;
        booleanWords |= other.booleanWords;
        moments.merge(other.moments);
    }

    /**
     * Returns the column's features, in the order of their names.
     *
     * @throws BadInputException if it is not plainly of one kind
     */
    List<Feature> features(String name) {
        checkLevels(name);
        Feature.Kind kind = kind();
        if (kind == Feature.Kind.LEVEL) {
            return Stream.concat(words.keySet().stream(), values.keySet().stream())
                    .distinct()
                    .sorted()
                    .map(level -> new Feature(name, kind, level))
                    .toList();
        }
        Feature value = new Feature(name, kind, "");
        return missing() == 0 ? List.of(value) : List.of(value, value.sibling(Feature.Kind.MISSING));
    }

    private Feature.Kind kind() {
        long numbers = cells(Look.ZERO_OR_ONE, Look.NUMBER, Look.CODE);
        long ambiguous = cells(Look.AMBIGUOUS_NUMBER, Look.AMBIGUOUS_TIME);
        long typed = numbers + cells(Look.TIME, Look.TIME_OF_DAY) + ambiguous;
        long others = cells(Look.WORD, Look.BOOLEAN);
        if (role == Role.CATEGORICAL) {
            return Feature.Kind.LEVEL;
        } else if (cells(Look.WORD) == 0
                && typed == cells(Look.ZERO_OR_ONE)
                && typed + others > 0
                && hasOnePairOfWords()) {
            return Feature.Kind.BOOLEAN;
        } else if (others == 0 && typed == numbers && !hasCodes()) {
            return Feature.Kind.VALUE;
        } else if (others == 0 && typed == cells(Look.TIME)) {
            return Feature.Kind.TIME;
        } else if (others == 0 && typed == cells(Look.TIME_OF_DAY)) {
            return Feature.Kind.TIME_OF_DAY;
        }
        boolean isCodes = hasCodes() && typed == numbers;
        boolean isWords = others > typed && values.size() <= MAX_VALUE_LEVELS;
        if (role == Role.NUMERIC || lacksValues || !(isCodes || isWords)) {
            throw new BadInputException(objection());
        }
        return Feature.Kind.LEVEL;
    }

    /** One letter alone, such as the "f" of a table of women, is no boolean. */
    private boolean hasOnePairOfWords() {
        return booleanWords <= 0b11
                || (Integer.bitCount(booleanWords) == 2
                        && booleanWords >> (Integer.numberOfTrailingZeros(booleanWords) & ~1) == 0b11);
    }

    private String objection() {
        if (cells(Look.AMBIGUOUS_TIME) > 0) {
            return first(Look.AMBIGUOUS_TIME) + ": its day, month or century is ambiguous. Give --date-format, such as"
                    + " d/M/yyyy or M/d/yy, or name the column in --categorical.";
        } else if (cells(Look.AMBIGUOUS_NUMBER) > 0) {
            return first(Look.AMBIGUOUS_NUMBER) + ": its mark may be a decimal one, or may mark thousands."
                    + " Give --decimal-comma only if the file's commas are decimal marks. Otherwise remove the marks"
                    + " for thousands, or name the column in --categorical.";
        } else if (hasCodes() && lacksValues) {
            return first(Look.CODE)
                    + ": a leading zero among many numbers. Name the column in --categorical if they are"
                    + " codes, and otherwise in --numeric.";
        } else if (cells(Look.WORD, Look.BOOLEAN) == 0) {
            return first(cells(Look.TIME_OF_DAY) > 0 ? Look.TIME_OF_DAY : Look.TIME)
                    + ": a date or time among cells of another kind. Write all its cells alike, or name the"
                    + " column in --categorical or --ignore.";
        }
        return first(cells(Look.WORD) > 0 ? Look.WORD : Look.BOOLEAN) + ": a word in a column of "
                + (cells(Look.TIME) > 0 ? "dates" : "numbers") + ". Correct the cell, name the word in --missing, or"
                + " name the column in --categorical or --ignore.";
    }

    /** Says how the column is read. */
    String describe(String name) {
        String kind = switch (kind()) {
            case LEVEL -> "categorical, " + features(name).size() + " levels";
            case BOOLEAN -> "boolean";
            case TIME, TIME_OF_DAY -> "dates or times, in days";
            default -> "numeric";
        };
        return missing() > 0 ? kind + ", " + missing() + " cells missing" : kind;
    }

    long missing() {
        return kind() == Feature.Kind.LEVEL ? cells(Look.NULL) : cells(Look.NULL, Look.MISSING_VALUE);
    }

    /** Returns the mean of the numbers that are there, or a level's share of the weight. No cell may be added later. */
    double mean(Feature feature) {
        if (feature.kind() != Feature.Kind.LEVEL) {
            return feature.kind().isValue() ? moments.mean() : 0;
        }
        if (totalWeight == null) {
            totalWeight = total(Stream.concat(words.values().stream(), values.values().stream()));
        }
        BigDecimal own =
                total(Stream.of(words, values).flatMap(levels -> Stream.ofNullable(levels.get(feature.level()))));
        return Moments.ratio(own, totalWeight).doubleValue();
    }

    /** Returns the share of the weight that a column of numbers has in its missing cells. */
    double missingShare() {
        BigDecimal missing = total(words.entrySet().stream()
                .filter(word -> Cells.isMissingValue(word.getKey()))
                .map(Map.Entry::getValue));
        return Moments.ratio(missing, missing.add(moments.weight().value())).doubleValue();
    }

    double deviation() {
        return moments.deviation();
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeUTF(role.name());
        moments.writeTo(out);
        out.writeInt(counts.size());
        for (Map.Entry<Look, Count> count : counts.entrySet()) {
            out.writeUTF(count.getKey().name());
            out.writeUTF(count.getValue().first);
            out.writeLong(count.getValue().cells);
        }
        for (Map<String, ExactSum> levels : List.of(words, values)) {
            out.writeInt(levels.size());
            for (Map.Entry<String, ExactSum> level : levels.entrySet()) {
                out.writeUTF(level.getKey());
                out.writeUTF(level.getValue().value().toString());
            }
        }
        out.writeBoolean(lacksValues);
        out.writeInt(booleanWords);
    }

    static ColumnSummary readFrom(DataInput in) throws IOException {
        ColumnSummary column = new ColumnSummary(Role.valueOf(in.readUTF()), Moments.readFrom(in));
        for (int left = in.readInt(); left > 0; left--) {
            column.counts.put(Look.valueOf(in.readUTF()), new Count(in.readUTF(), in.readLong()));
        }
        for (Map<String, ExactSum> levels : List.of(column.words, column.values)) {
            for (int left = in.readInt(); left > 0; left--) {
                levels.put(in.readUTF(), Moments.readSum(in));
            }
        }
        column.lacksValues = in.readBoolean();
        column.booleanWords = in.readInt();
        return column;
    }

    private boolean hasCodes() {
        return counts.containsKey(Look.CODE);
    }

    private long cells(Look... looks) {
        return Stream.of(looks)
                .flatMap(look -> Stream.ofNullable(counts.get(look)))
                .mapToLong(count -> count.cells)
                .sum();
    }

    private String first(Look look) {
        Count count = counts.get(look);
        return count == null ? "" : count.first;
    }

    private static BigDecimal total(Stream<ExactSum> weights) {
        return weights.map(ExactSum::value).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private void checkLevels(String name) {
        if (words.size() + values.size() > MAX_LEVELS) {
            throw new BadInputException("The column " + Excerpt.of(name) + " has more than the limit of " + MAX_LEVELS
                    + " levels. Name it in --ignore or --id, or see --decimal-comma.");
        }
    }
}
