package org.atoll.trainer.model;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What was predicted beside what was so, for groups of rows with similar predictions, in bounded memory. */
public final class Calibration {
    /**
     * The weighted means of a group of rows. A classifier predicts a probability, and what is so is 1 or 0.
     *
     * @param rmse the root of the mean squared difference between the two, row by row
     */
    public record Bin(double predicted, double actual, double rmse, double weight) {}

    private static final int GROUPS = 10;
    private static final int MAX_FINE_BINS = 1 << 14;

    private static final int WEIGHT = 0;
    private static final int PREDICTED = 1;
    private static final int ACTUAL = 2;
    private static final int SQUARED_ERROR = 3;

    private final ScoreBins fine = new ScoreBins(MAX_FINE_BINS, 4);

    Calibration() {}

    void add(double predicted, double actual, double weight) {
        double[] sums = fine.at(predicted);
        sums[WEIGHT] += weight;
        sums[PREDICTED] += weight * predicted;
        sums[ACTUAL] += weight * actual;
        sums[SQUARED_ERROR] += weight * (actual - predicted) * (actual - predicted);
    }

    /** Returns groups of about equal weight, by ascending prediction. Rows with equal predictions stay together. */
    List<Bin> bins() {
        Collection<double[]> ascending = fine.ascending();
        double total = ascending.stream().mapToDouble(sums -> sums[WEIGHT]).sum();
        SortedMap<Integer, double[]> groups = new TreeMap<>();
        double below = 0;
        for (double[] sums : ascending) {
            int group = Math.min(GROUPS - 1, (int) ((below + sums[WEIGHT] / 2) / total * GROUPS));
            groups.merge(group, sums.clone(), ScoreBins::addTo);
            below += sums[WEIGHT];
        }
        return groups.values().stream()
                .map(sums -> new Bin(
                        sums[PREDICTED] / sums[WEIGHT],
                        sums[ACTUAL] / sums[WEIGHT],
                        Math.sqrt(sums[SQUARED_ERROR] / sums[WEIGHT]),
                        sums[WEIGHT]))
                .toList();
    }
}
