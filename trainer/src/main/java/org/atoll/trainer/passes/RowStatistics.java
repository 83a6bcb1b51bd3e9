package org.atoll.trainer.passes;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * What must be known of the rows before anything can be allocated for their features.
 *
 * @param labels the count of each of the lowest {@link #MAX_LABELS} labels
 * @param largestLabel in size
 * @param longestRow in non-zeros
 * @param highestIndex -1 if no row has a pair
 * @param widestFile one that has the highest index
 */
public record RowStatistics(
        long rows,
        NavigableMap<Double, Long> labels,
        double largestLabel,
        int longestRow,
        boolean hasIndexZero,
        int highestIndex,
        String widestFile)
        implements Aggregate {
    public static final int MAX_LABELS = 11;

    static final RowStatistics EMPTY = new RowStatistics(0, new TreeMap<>(), 0, 0, false, -1, "");

    static RowStatistics of(Rows rows) {
        NavigableMap<Double, Long> labels = new TreeMap<>();
        long count = 0;
        double largestLabel = 0;
        int longestRow = 0;
        for (Block block : rows.blocks()) {
            count += block.rows();
            longestRow = Math.max(longestRow, block.longestRow());
            for (double label : block.labels()) {
                count(labels, label, 1);
                largestLabel = Math.max(largestLabel, Math.abs(label));
            }
        }
        return new RowStatistics(
                count, labels, largestLabel, longestRow, rows.hasIndexZero(), rows.highestIndex(), rows.file());
    }

    @Override
    public RowStatistics merge(Aggregate aggregate) {
        RowStatistics other = (RowStatistics) aggregate;
        NavigableMap<Double, Long> merged = new TreeMap<>(labels);
        other.labels.forEach((label, count) -> count(merged, label, count));
        RowStatistics wider = highestIndex >= other.highestIndex ? this : other;
        return new RowStatistics(
                rows + other.rows,
                merged,
                Math.max(largestLabel, other.largestLabel),
                Math.max(longestRow, other.longestRow),
                hasIndexZero || other.hasIndexZero,
                wider.highestIndex,
                wider.widestFile);
    }

    private static void count(NavigableMap<Double, Long> labels, double label, long count) {
        labels.merge(label, count, Long::sum);
        if (labels.size() > MAX_LABELS) {
            labels.pollLastEntry();
        }
    }
}
