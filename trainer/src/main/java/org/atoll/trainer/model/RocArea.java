package org.atoll.trainer.model;

import java.util.Collection;
import java.util.OptionalDouble;

/**
 * The area under the ROC curve of any number of rows, in bounded memory. It is exact while each distinct score has a
 * bin; scores that share one count as ties.
 */
final class RocArea {
    static final int MAX_BINS = 1 << 18;

    private static final int NEGATIVES = 0;
    private static final int POSITIVES = 1;

    private final ScoreBins bins = new ScoreBins(MAX_BINS, 2);

    void add(double score, boolean positive, double weight) {
        bins.at(score)[positive ? POSITIVES : NEGATIVES] += weight;
    }

    /** Returns the chance that a positive row outscores a negative one; nothing unless there are both. */
    OptionalDouble value() {
        Collection<double[]> ascending = bins.ascending();
        // A product of two weights may overflow or vanish. A power of two brings them near 1, and rounds nothing.
        int positiveExponent = Math.getExponent(
                ascending.stream().mapToDouble(bin -> bin[POSITIVES]).max().orElse(1));
        int negativeExponent = Math.getExponent(
                ascending.stream().mapToDouble(bin -> bin[NEGATIVES]).max().orElse(1));
        double orderedPairs = 0;
        double positives = 0;
        double negativesBelow = 0;
        for (double[] bin : ascending) {
            double ownPositives = Math.scalb(bin[POSITIVES], -positiveExponent);
            double ownNegatives = Math.scalb(bin[NEGATIVES], -negativeExponent);
            orderedPairs += ownPositives * (negativesBelow + ownNegatives / 2);
            positives += ownPositives;
            negativesBelow += ownNegatives;
        }
        double pairs = positives * negativesBelow;
        return pairs == 0 ? OptionalDouble.empty() : OptionalDouble.of(orderedPairs / pairs);
    }
}
