package org.atoll.trainer.libsvm;

import org.jspecify.annotations.Nullable;

/** Some of a block's non-zeros, by ascending index. Each takes 12 bytes, or 8 if all are short decimals. */
public final class Tile {
    static final int INDEX_SPAN = 1 << Character.SIZE;

    private static final double[] NO_VALUES = {};

    private final int firstIndex;
    private final int[] cells;
    private final double[] values;

    /** In place of the values, if they are short decimals. */
    private final int @Nullable [] digits;

    private final Decimals places;

    /** A cell has a value's index less {@code firstIndex} in its high half, and the value's row in its low half. */
    public Tile(int firstIndex, int[] cells, double[] values) {
        this(firstIndex, cells, values, null, Decimals.NONE);
    }

    Tile(int firstIndex, int[] cells, int[] digits, Decimals places) {
        this(firstIndex, cells, NO_VALUES, digits, places);
    }

    private Tile(int firstIndex, int[] cells, double[] values, int @Nullable [] digits, Decimals places) {
        this.firstIndex = firstIndex;
        this.cells = cells;
        this.values = values;
        this.digits = digits;
        this.places = places;
    }

    static int cell(int indexOffset, int row) {
        return indexOffset << Character.SIZE | row;
    }

    public int firstIndex() {
        return firstIndex;
    }

    public int size() {
        return cells.length;
    }

    /** Tells whether it has values, and all have {@code firstIndex}. */
    public boolean isOneColumn() {
        return cells.length > 0 && index(cells.length - 1) == firstIndex;
    }

    /** Returns a value's index, as the file has it. */
    public int index(int entry) {
        return firstIndex + (cells[entry] >>> Character.SIZE);
    }

    /** Returns a value's row in its block. */
    public int row(int entry) {
        return (char) cells[entry];
    }

    public double value(int entry) {
        return digits == null ? values[entry] : places.value(digits[entry]);
    }
}
