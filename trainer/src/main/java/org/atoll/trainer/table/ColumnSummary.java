package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.model.Times;
import org.jspecify.annotations.Nullable;

/** What one column's cells are. Summaries of parts merge into the same, however the rows were divided. */
final class ColumnSummary {
    static final int MAX_LEVELS = 1_000_000;

    /** A column of words may have so many numbers and times among its levels without being named categorical. */
    static final int MAX_VALUE_LEVELS = 100;

    /** Among so many whole numbers, a rare leading zero still shows them all to be codes. */
    private static final int MAX_POSSIBLE_CODES = 5000;

    private static final int BYTES_PER_LEVEL = 180;
    private static final int MAX_MEANINGS = 1 << 14;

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
        private Location first;
        private long cells;

        Count(Location first, long cells) {
            this.first = first;
            this.cells = cells;
        }

        Count plus(Count other) {
            return new Count(
                    Location.ORDER.compare(first, other.first) <= 0 ? first : other.first, cells + other.cells);
        }
    }

    /**
     * What a cell with a certain text adds to.
     *
     * @param value NaN if it has none
     * @param level null for a value that cannot be a level
     * @param word what a {@link KeptTable} has for it
     */
    private record Meaning(
            Count count, double value, @Nullable ExactSum level, long word) {}

    private final Role role;
    private final Map<Look, Count> counts = new EnumMap<>(Look.class);

    // The weight of each level. Those that are numbers or times are apart, since most columns need none of them.
    private final Map<String, ExactSum> words = new HashMap<>();
    private final Map<String, ExactSum> values = new HashMap<>();
    private boolean lacksValues;

    /** If it lacks them, there are known to be more than so many. */
    private int valuesExceed;

    private final int valuesToKeep;
    private boolean takesNumbers;
    private long plainNumbers;

    /** Whether some value is not a whole number of 0 or more. */
    private boolean hasOtherValues;

    // By the cells' texts. Most columns of words have few.
    private Map<String, Meaning> meanings = new HashMap<>();
    private Map<String, Meaning> quotedMeanings = new HashMap<>();

    /** A bit for each of {@link Cells#BOOLEAN_WORDS} that occurs. */
    private int booleanWords;

    private final Moments moments;
    private @Nullable BigDecimal totalWeight;

    /** It keeps so many different values as possible levels, and more once it has met a word or a code. */
    ColumnSummary(Role role, int valuesToKeep) {
        this(role, valuesToKeep, new Moments());
    }

    private ColumnSummary(Role role, int valuesToKeep, Moments moments) {
        this.valuesToKeep = valuesToKeep;
        this.role = role;
        this.moments = moments;
    }

    /** Tells whether it has so many numbers that a further one needs no text, and may go to {@link #addNumber}. */
    boolean takesNumbers() {
        return takesNumbers;
    }

    /** The column is no boolean by then, so nothing depends on whether this is 0 or 1. */
    void addNumber(double number, double weight) {
        plainNumbers++;
        noteWhetherWhole(number);
        moments.add(number, weight);
    }

    /** Counts a table's current cell, sets it among those that are kept, and returns the bytes by which this grew. */
    long add(Table table, int column, double weight, KeptTable kept, int keptColumn) {
        String text = table.text(column);
        Map<String, Meaning> known = table.isQuoted(column) ? quotedMeanings : meanings;
        Meaning meaning = known.get(text);
        long bytes = 0;
        if (meaning == null) {
            int before = levelsThatStay();
            meaning = examine(table, column, kept, keptColumn);
            bytes = levelsThatStay() > before ? BYTES_PER_LEVEL + 2L * text.length() : 0;
            if ((meaning.level != null || !takesNumbers) && known.size() < MAX_MEANINGS) {
                known.put(text, meaning);
            }
        }
        meaning.count.cells++;
        if (!Double.isNaN(meaning.value)) {
            moments.add(meaning.value, weight);
        }
        if (meaning.level != null) {
            meaning.level.add(weight);
        }
        kept.set(keptColumn, meaning.word);
        return bytes;
    }

    /** Ends the adding of cells, and frees what only that needs. */
    void finish() {
        if (takesNumbers) {
            Objects.requireNonNull(counts.get(Look.NUMBER)).cells += plainNumbers;
        }
        moments.finish();
        forgetMeanings();
    }

    private void forgetMeanings() {
        meanings = new HashMap<>();
        quotedMeanings = new HashMap<>();
    }

    /** Makes up for lines above the cells that were not known when those were added. */
    void lowerBy(long lines) {
        counts.values().forEach(count -> count.first = count.first.lowerBy(lines));
    }

    private Meaning examine(Table table, int column, KeptTable kept, int keptColumn) {
        String cell = table.cell(column);
        boolean isQuoted = table.isQuoted(column);
        boolean isNull = Cells.isNull(cell) && (cell.isEmpty() || !isQuoted);
        double value = isNull || role == Role.CATEGORICAL ? Double.NaN : valueOf(cell);
        Look look = isNull ? Look.NULL : role == Role.CATEGORICAL ? Look.WORD : lookOf(cell, value);
        Count count = count(look, table, column);
        boolean isValue = !Double.isNaN(value) && look != Look.BOOLEAN;
        ExactSum level = isValue && lacksValues
                ? null
                : (isValue ? values : words).computeIfAbsent(isNull ? "" : Cells.level(cell), name -> new ExactSum());
        if (isValue && !lacksValues && values.size() > valueLimit()) {
            valuesExceed = valueLimit();
            lacksValues = true;
            values.clear();
            forgetMeanings();
        }
        checkLevels(table.columns().get(column));
        Feature.Kind kind = look == Look.TIME
                ? Feature.Kind.TIME
                : look == Look.TIME_OF_DAY ? Feature.Kind.TIME_OF_DAY : Feature.Kind.VALUE;
        boolean isUsualText = isValue && !lacksValues && Numbers.text(value).equals(cell);
        long word = isValue && (isUsualText || lacksValues)
                ? kept.word(keptColumn, value, kind, isUsualText)
                : kept.word(keptColumn, cell, isQuoted);
        takesNumbers |= lacksValues && look == Look.NUMBER;
        return new Meaning(count, value, level, word);
    }

    private Count count(Look look, Table table, int column) {
        Count count = counts.get(look);
        if (count == null) {
            count = new Count(table.locate(column), 0);
            counts.put(look, count);
        }
        return count;
    }

    private static double valueOf(String cell) {
        double number = Cells.number(cell);
        if (!Double.isNaN(number) || Cells.isMissingValue(cell)) {
            return number;
        }
        int word = Cells.booleanWord(cell);
        return word >= 0 ? word % 2 : Times.days(cell);
    }

    private Look lookOf(String cell, double value) {
        if (Double.isNaN(value)) {
            if (Cells.isMissingValue(cell)) {
                return Look.MISSING_VALUE;
            }
            return Cells.isAmbiguousNumber(cell)
                    ? Look.AMBIGUOUS_NUMBER
                    : Times.isAmbiguous(cell) ? Look.AMBIGUOUS_TIME : Look.WORD;
        } else if (!Double.isNaN(Cells.number(cell))) {
            noteWhetherWhole(value);
            if (Cells.isCode(cell) && role != Role.NUMERIC) {
                return Look.CODE;
            }
            return value == 0 || value == 1 ? Look.ZERO_OR_ONE : Look.NUMBER;
        }
        int word = Cells.booleanWord(cell);
        if (word >= 0) {
            booleanWords |= 1 << word;
            return Look.BOOLEAN;
        }
        hasOtherValues = true;
        return Times.isTimeOfDay(cell) ? Look.TIME_OF_DAY : Look.TIME;
    }

    private void noteWhetherWhole(double number) {
        hasOtherValues = hasOtherValues || number < 0 || number != Math.rint(number);
    }

    private int levelsThatStay() {
        return words.size() + (valueLimit() > MAX_VALUE_LEVELS ? values.size() : 0);
    }

    private int valueLimit() {
        return hasCodes() ? MAX_LEVELS : Math.max(valuesToKeep, counts.containsKey(Look.WORD) ? MAX_VALUE_LEVELS : 0);
    }

    /** Returns how many values a column may have, and still be taken for codes because of one leading zero. */
    private int mostValues() {
        return hasOtherValues ? MAX_VALUE_LEVELS : MAX_POSSIBLE_CODES;
    }

    /** Tells whether leading zeros are so rare among so many numbers that they may be slips. */
    private boolean hasStrayCodes() {
        return hasRareCodes() && (lacksValues ? valuesExceed >= mostValues() : values.size() > mostValues());
    }

    private boolean hasRareCodes() {
        return hasCodes() && cells(Look.CODE) * mostValues() < numbers();
    }

    boolean lacksValues() {
        return lacksValues;
    }

    /**
     * Returns how many values each shard must keep, if some has dropped values that may be levels; otherwise 0. A shard
     * that drops them then has shown that there are too many.
     */
    int valuesWanted() {
        if (!lacksValues || role != Role.UNSTATED || isBoolean()) {
            return 0;
        }
        int wanted = isCodes() ? (hasRareCodes() ? mostValues() : MAX_LEVELS) : isMostlyWords() ? MAX_VALUE_LEVELS : 0;
        return wanted > valuesExceed ? wanted : 0;
    }

    void merge(ColumnSummary other) {
        other.counts.forEach((look, count) -> counts.merge(look, count, Count::plus));
        other.words.forEach((level, weight) -> words.merge(level, weight, ExactSum::merge));
        lacksValues |= other.lacksValues;
        valuesExceed = Math.max(valuesExceed, other.valuesExceed);
        if (lacksValues) {
            values.clear();
        } else {
            other.values.forEach((level, weight) -> values.merge(level, weight, ExactSum::merge));
        }
        hasOtherValues |= other.hasOtherValues;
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
        long others = cells(Look.WORD, Look.BOOLEAN);
        if (role == Role.CATEGORICAL) {
            return Feature.Kind.LEVEL;
        } else if (isBoolean()) {
            return Feature.Kind.BOOLEAN;
        } else if (others == 0 && typed() == numbers() && !hasCodes()) {
            return Feature.Kind.VALUE;
        } else if (others == 0 && typed() == cells(Look.TIME)) {
            return Feature.Kind.TIME;
        } else if (others == 0 && typed() == cells(Look.TIME_OF_DAY)) {
            return Feature.Kind.TIME_OF_DAY;
        }
        boolean isWords = isMostlyWords() && values.size() <= MAX_VALUE_LEVELS;
        if (role == Role.NUMERIC || lacksValues || hasStrayCodes() || !(isCodes() || isWords)) {
            throw new BadInputException(objection());
        }
        return Feature.Kind.LEVEL;
    }

    private long numbers() {
        return cells(Look.ZERO_OR_ONE, Look.NUMBER, Look.CODE);
    }

    private long typed() {
        return numbers() + cells(Look.TIME, Look.TIME_OF_DAY, Look.AMBIGUOUS_NUMBER, Look.AMBIGUOUS_TIME);
    }

    private boolean isBoolean() {
        return cells(Look.WORD) == 0
                && typed() == cells(Look.ZERO_OR_ONE)
                && cells(Look.ZERO_OR_ONE, Look.BOOLEAN) > 0
                && hasOnePairOfWords();
    }

    private boolean isCodes() {
        return hasCodes() && typed() == numbers();
    }

    private boolean isMostlyWords() {
        return cells(Look.WORD, Look.BOOLEAN) > typed();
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
        } else if (isCodes() && hasStrayCodes()) {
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
        return Moments.ratio(missing, missing.add(moments.weight())).doubleValue();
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
            count.getValue().first.writeTo(out);
            out.writeLong(count.getValue().cells);
        }
        for (Map<String, ExactSum> levels : List.of(words, values)) {
            out.writeInt(levels.size());
            for (Map.Entry<String, ExactSum> level : levels.entrySet()) {
                out.writeUTF(level.getKey());
                level.getValue().writeTo(out);
            }
        }
        out.writeBoolean(lacksValues);
        out.writeInt(valuesExceed);
        out.writeBoolean(hasOtherValues);
        out.writeInt(booleanWords);
    }

    static ColumnSummary readFrom(DataInput in) throws IOException {
        ColumnSummary column = new ColumnSummary(Role.valueOf(in.readUTF()), 0, Moments.readFrom(in));
        for (int left = in.readInt(); left > 0; left--) {
            column.counts.put(Look.valueOf(in.readUTF()), new Count(Location.readFrom(in), in.readLong()));
        }
        for (Map<String, ExactSum> levels : List.of(column.words, column.values)) {
            for (int left = in.readInt(); left > 0; left--) {
                levels.put(in.readUTF(), ExactSum.readFrom(in));
            }
        }
        column.lacksValues = in.readBoolean();
        column.valuesExceed = in.readInt();
        column.hasOtherValues = in.readBoolean();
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
        return count == null ? "" : count.first.toString();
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
