package org.atoll.trainer.model;

import static org.atoll.trainer.model.Features.UNKNOWN;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.atoll.trainer.libsvm.Excerpt;

/** Turns the cells of one column into a model's features. It has either levels or a value. */
public final class FeatureColumn {
    /** What became of a cell. */
    public enum Reading {
        KNOWN(""),
        BLANK(""),
        NEW_LEVEL(""),
        NO_NUMBER("the column had only numbers in training. Correct the cell, or see --decimal-comma and --missing"),
        NO_TIME("the column had only dates or times in training. Write it as in 2024-01-31, or give --date-format"),
        OTHER_KIND_OF_TIME("a time with no date cannot stand for a date, nor a date for it. Write it as in training"),
        NO_MEAN("the cell is missing, and the model has no mean to put there. Fill it in, or train the model again");

        private final String objection;

        Reading(String objection) {
            this.objection = objection;
        }

        /** Says why the row cannot be scored, if it cannot. */
        public Optional<String> objection() {
            return objection.isEmpty() ? Optional.empty() : Optional.of(objection);
        }
    }

    private final String name;
    private final Map<String, Integer> levels = new HashMap<>();

    /** By their {@linkplain Cells#loosely loose} spelling; unknown where two levels share one. */
    private final Map<String, Integer> looseLevels = new HashMap<>();

    private Feature.Kind valueKind = Feature.Kind.VALUE;
    private int value = UNKNOWN;
    private int missing = UNKNOWN;
    private int other = UNKNOWN;

    /** Known only in training, which puts it in a missing cell. A model has it in its missing feature's weight. */
    private double mean = Double.NaN;

    FeatureColumn(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /**
     * Adds the features that a cell has. It is stripped, and empty if it was one of the user's words for missing.
     *
     * @param isQuoted whether the file marks it as text, so that a word such as NA may be a level
     */
    public Reading encode(String cell, boolean isQuoted, SparseRow row) {
        return levels.isEmpty() ? encodeValue(cell, row) : encodeLevel(cell, isQuoted, row);
    }

    /** Returns that of its value, or {@code LEVEL}. */
    public Feature.Kind kind() {
        return levels.isEmpty() ? valueKind : Feature.Kind.LEVEL;
    }

    /** Adds the feature of a cell that is known to have this value, of the column's {@link #kind}. */
    public Reading encode(double number, SparseRow row) {
        row.add(value, number);
        return valueKind == Feature.Kind.BOOLEAN && number != 0 && number != 1 ? Reading.NEW_LEVEL : Reading.KNOWN;
    }

    void add(Feature feature, int number, double featureMean) {
        mean = feature.kind() == Feature.Kind.MISSING ? mean : featureMean;
        boolean repeated = find(feature) != UNKNOWN;
        switch (feature.kind()) {
            case VALUE, BOOLEAN, TIME, TIME_OF_DAY -> {
                valueKind = feature.kind();
                value = number;
            }
            case MISSING -> missing = number;
            case OTHER -> other = number;
            case LEVEL -> {
                levels.put(feature.level(), number);
                looseLevels.merge(Cells.loosely(feature.level()), number, (one, another) -> UNKNOWN);
            }
        }
        if (repeated || ((!levels.isEmpty() || other != UNKNOWN) && Math.max(value, missing) != UNKNOWN)) {
            throw new IllegalArgumentException("the features of " + Excerpt.of(name) + " are in conflict");
        }
    }

    int find(Feature feature) {
        return switch (feature.kind()) {
            case VALUE, BOOLEAN, TIME, TIME_OF_DAY -> value;
            case MISSING -> missing;
            case OTHER -> other;
            case LEVEL -> levels.getOrDefault(feature.level(), UNKNOWN);
        };
    }

    private Reading encodeValue(String cell, SparseRow row) {
        double number = valueKind.isTime() ? Times.days(cell) : Cells.number(cell);
        if (Double.isNaN(number) && valueKind == Feature.Kind.BOOLEAN && Cells.booleanWord(cell) >= 0) {
            number = Cells.booleanWord(cell) % 2;
        }
        if (!Double.isNaN(number)) {
            if (valueKind.isTime() && Times.isTimeOfDay(cell) != (valueKind == Feature.Kind.TIME_OF_DAY)) {
                return Reading.OTHER_KIND_OF_TIME;
            }
            return encode(number, row);
        } else if (!Cells.isMissingValue(cell)) {
            return valueKind.isTime() ? Reading.NO_TIME : Reading.NO_NUMBER;
        } else if (!Double.isNaN(mean)) {
            row.add(value, mean);
        } else if (missing == UNKNOWN) {
            return Reading.NO_MEAN;
        }
        row.add(missing, 1);
        return Reading.BLANK;
    }

    private Reading encodeLevel(String cell, boolean isQuoted, SparseRow row) {
        boolean isNull = Cells.isNull(cell);
        int blank = levels.getOrDefault("", UNKNOWN);
        // A model of version 1 has no feature for other levels, and knows its levels only as they were spelt.
        boolean isLiteral = other == UNKNOWN && Double.isNaN(mean);
        int level = isNull && !isQuoted && !isLiteral ? blank : UNKNOWN;
        level = level != UNKNOWN ? level : levels.getOrDefault(cell, UNKNOWN);
        level = level != UNKNOWN ? level : levels.getOrDefault(Cells.level(cell), UNKNOWN);
        if (level == UNKNOWN && !isLiteral) {
            level = looseLevels.getOrDefault(Cells.loosely(Cells.level(cell)), UNKNOWN);
        }
        level = level == UNKNOWN && isNull ? blank : level;
        row.add(level == UNKNOWN ? other : level, 1);
        if (level != UNKNOWN && level != blank) {
            return Reading.KNOWN;
        }
        return isNull ? Reading.BLANK : Reading.NEW_LEVEL;
    }
}
