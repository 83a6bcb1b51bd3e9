package org.atoll.trainer.model;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Sums of any number of rows by score, in bounded memory. While the distinct scores are few, each has a bin; past that,
 * neighbouring scores share one.
 */
final class ScoreBins {
    private static final int BITS_DROPPED_AT_ONCE = 4;

    private final int maxBins;
    private final int sumsPerBin;
    private Map<Long, double[]> bins = new HashMap<>();
    private int droppedBits;

    ScoreBins(int maxBins, int sumsPerBin) {
        this.maxBins = maxBins;
        this.sumsPerBin = sumsPerBin;
    }

    /** Returns the sums of a score's bin, for the caller to add to before it asks again. */
    double[] at(double score) {
        long bits = Double.doubleToLongBits(score + 0.0);
        long ordered = bits < 0 ? bits ^ Long.MAX_VALUE : bits;
        while (bins.size() == maxBins && !bins.containsKey(ordered >> droppedBits)) {
            coarsen();
        }
        return bins.computeIfAbsent(ordered >> droppedBits, key -> new double[sumsPerBin]);
    }

    Collection<double[]> ascending() {
        return new TreeMap<>(bins).values();
    }

    static double[] addTo(double[] sums, double[] others) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += others[i];
        }
        return sums;
    }

    private void coarsen() {
        Map<Long, double[]> coarser = new HashMap<>();
        bins.forEach((key, sums) -> coarser.merge(key >> BITS_DROPPED_AT_ONCE, sums, ScoreBins::addTo));
        bins = coarser;
        droppedBits += BITS_DROPPED_AT_ONCE;
    }
}
