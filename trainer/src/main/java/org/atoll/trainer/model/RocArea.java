package org.atoll.trainer.model;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * The area under the ROC curve of any number of rows, in bounded memory. Rows are weighed in bins by score. While the
 * distinct scores are few, each has a bin and the area is exact; past that, neighbouring scores share one as ties.
 */
final class RocArea {
    static final int MAX_BINS = 1 << 18;

    private static final class Bin {
        double positives;
        double negatives;
    }

    private Map<Long, Bin> bins = new HashMap<>();
    private int droppedBits;

    void add(double score, boolean positive, double weight) {
        long bits = Double.doubleToLongBits(score + 0.0);
        long ordered = bits < 0 ? bits ^ Long.MAX_VALUE : bits;
        Bin bin = bins.computeIfAbsent(ordered >> droppedBits, key -> new Bin());
        if (positive) {
            bin.positives += weight;
        } else {
            bin.negatives += weight;
        }
        while (bins.size() > MAX_BINS) {
            coarsen();
        }
    }

    /** Returns the chance that a positive row outscores a negative one; nothing unless there are both. */
    OptionalDouble value() {
        // A product of two weights may overflow or vanish. A power of two brings them near 1, and rounds nothing.
        int positiveExponent = Math.getExponent(
                bins.values().stream().mapToDouble(bin -> bin.positives).max().orElse(1));
        int negativeExponent = Math.getExponent(
                bins.values().stream().mapToDouble(bin -> bin.negatives).max().orElse(1));
        double orderedPairs = 0;
        double positives = 0;
        double negativesBelow = 0;
        for (Bin bin : new TreeMap<>(bins).values()) {
            double ownPositives = Math.scalb(bin.positives, -positiveExponent);
            double ownNegatives = Math.scalb(bin.negatives, -negativeExponent);
            orderedPairs += ownPositives * (negativesBelow + ownNegatives / 2);
            positives += ownPositives;
            negativesBelow += ownNegatives;
        }
        double pairs = positives * negativesBelow;
        return pairs == 0 ? OptionalDouble.empty() : OptionalDouble.of(orderedPairs / pairs);
    }

    private void coarsen() {
        int step = 4;
        Map<Long, Bin> coarser = new HashMap<>();
        bins.forEach((key, bin) -> coarser.merge(key >> step, bin, (kept, other) -> {
            kept.positives += other.positives;
            kept.negatives += other.negatives;
            return kept;
        }));
        bins = coarser;
        droppedBits += step;
    }
}
