package org.atoll.trainer.model;

/**
 * A feature that a table's column gives.
 *
 * @param level empty unless it is of that kind, or if it is the level "missing"
 */
public record Feature(String column, Feature.Kind kind, String level) {
    /** What its value is. */
    public enum Kind {
        /** The cell's number. */
        VALUE,
        /** The cell's number, or 1 for true and 0 for false. */
        BOOLEAN,
        /** The cell's date, with any time, as {@link Times} reads it. */
        TIME,
        /** The cell's time with no date, as a share of a day. */
        TIME_OF_DAY,
        /** 1 if a cell of one of those kinds is missing. */
        MISSING,
        /** 1 if the cell has the level. */
        LEVEL,
        /** 1 if the cell has a level that training never saw. */
        OTHER;

        public boolean isValue() {
            return this == VALUE || this == BOOLEAN || isTime();
        }

        public boolean isTime() {
            return this == TIME || this == TIME_OF_DAY;
        }
    }

    /** Returns the same column's feature of a kind that has no level. */
    public Feature sibling(Kind other) {
        return new Feature(column, other, "");
    }
}
