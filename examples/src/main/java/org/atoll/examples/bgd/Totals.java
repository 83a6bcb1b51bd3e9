package org.atoll.examples.bgd;

import java.util.Arrays;

/** Sums over the rows of some shards. They travel as one array, so that one reduce adds them all. */
record Totals(double[] gradient, double loss, long rows, int shards) {
    private static final int FIGURES = 3;

    static Totals fromArray(double[] array) {
        int end = array.length - FIGURES;
        return new Totals(Arrays.copyOf(array, end), array[end], (long) array[end + 1], (int) array[end + 2]);
    }

    double[] toArray() {
        int end = gradient.length;
        double[] array = Arrays.copyOf(gradient, end + FIGURES);
        array[end] = loss;
        array[end + 1] = (double) rows;
        array[end + 2] = shards;
        return array;
    }
}
