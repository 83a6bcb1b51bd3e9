package org.atoll.trainer.libsvm;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some of a block's non-zeros, by ascending index. Each takes 8 bytes, or 4 if all are short decimals, and 4 more for
 * its cell. A <em>full column</em> has one value for each row from the first on. It needs no cells, and the compiler
 * turns a loop over it into vector instructions.
 */
public final class Tile {
    static final int INDEX_SPAN = 1 << Character.SIZE;

    /** The cells of a full column. */
    static final int[] NO_CELLS = {};

    private static final double[] NO_VALUES = {};

    private final int firstIndex;
    private final int[] cells;
    private final double[] values;

    /** In place of the values, if they are short decimals. */
    private final int @Nullable [] digits;

    private final Decimals places;

    /** A cell has a value's index less {@code firstIndex} in its high half, and the value's row in its low half. */
    Tile(int firstIndex, int[] cells, double[] values) {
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

    /** Returns a full column. */
    public static Tile column(int index, double[] values) {
        return new Tile(index, NO_CELLS, values);
    }

    static int cell(int indexOffset, int row) {
        return indexOffset << Character.SIZE | row;
    }

    /**
     * Returns the values of some rows.
     *
     * @param rows in ascending order
     * @param newRows for each row of the block, its place among those, or -1
     */
    Tile select(int[] rows, int[] newRows) {
        if (cells.length == 0 && size() == newRows.length) {
            double[] selected = new double[rows.length];
            Arrays.setAll(selected, i -> value(rows[i]));
            return column(firstIndex, selected);
        }
        int count = 0;
        for (int i = 0; i < size(); i++) {
            count += newRows[row(i)] < 0 ? 0 : 1;
        }
        Tile selected = new Tile(firstIndex, new int[count], new double[count]);
        for (int i = 0, next = 0; next < count; i++) {
            if (newRows[row(i)] >= 0) {
                selected.cells[next] = cell(index(i) - firstIndex, newRows[row(i)]);
                selected.values[next++] = value(i);
            }
        }
        return selected;
    }

    public int firstIndex() {
        return firstIndex;
    }

    public int size() {
        return digits == null ? values.length : digits.length;
    }

    /** Tells whether it has values, and all have {@code firstIndex}. */
    public boolean isOneColumn() {
        return size() > 0 && index(size() - 1) == firstIndex;
    }

    /** Returns a value's index, as the file has it. */
    public int index(int entry) {
        return cells.length == 0 ? firstIndex : firstIndex + (cells[entry] >>> Character.SIZE);
    }

    /** Returns a value's row in its block. */
    public int row(int entry) {
        return cells.length == 0 ? entry : (char) cells[entry];
    }

    public double value(int entry) {
        return digits == null ? values[entry] : places.value(digits[entry]);
    }
}
