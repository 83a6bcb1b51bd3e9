package org.atoll.trainer.libsvm;

/**
 * Some of a block's non-zeros, by ascending index, in 12 bytes each.
 *
 * @param cells for each value, its index less {@code firstIndex} in the high half and its row in the low half
 */
public record Tile(int firstIndex, int[] cells, double[] values) {
    static final int INDEX_SPAN = 1 << Character.SIZE;

    static int cell(int indexOffset, int row) {
        return indexOffset << Character.SIZE | row;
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
        return values[entry];
    }
}
