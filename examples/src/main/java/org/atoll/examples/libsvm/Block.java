package org.atoll.examples.libsvm;

/**
 * Consecutive rows in compressed sparse row form: 12 bytes for each non-zero and 12 for each row.
 *
 * @param ends where each row's pairs end, and so where the next row's start
 * @param indices as written in the file, ascending within a row
 */
public record Block(double[] labels, int[] ends, int[] indices, double[] values) {
    static long heapBytes(int rows, int nonZeros) {
        long headers = 96;
        return headers + (long) (Integer.BYTES + Double.BYTES) * ((long) rows + nonZeros);
    }

    public int rows() {
        return labels.length;
    }

    public int start(int row) {
        return row == 0 ? 0 : ends[row - 1];
    }
}
