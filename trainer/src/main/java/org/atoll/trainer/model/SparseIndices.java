package org.atoll.trainer.model;

import java.util.Arrays;

/** The indices that occur in hashed data, in ascending order. */
public final class SparseIndices implements Features {
    private final long[] indices;

    /** The indices are cut into about as many equal spans as there are of them. This has the first in each. */
    private final int[] firstInSpan;

    private final int spanBits;

    /** Takes over an array of different indices, of 0 or more, in ascending order. */
    public SparseIndices(long[] indices) {
        this.indices = indices;
        long highest = indices.length == 0 ? 0 : indices[indices.length - 1];
        spanBits = Long.SIZE - Long.numberOfLeadingZeros(highest / (indices.length + 1));
        firstInSpan = new int[(int) (highest >> spanBits) + 2];
        for (long index : indices) {
            firstInSpan[(int) (index >> spanBits) + 1]++;
        }
        for (int span = 1; span < firstInSpan.length; span++) {
            firstInSpan[span] += firstInSpan[span - 1];
        }
    }

    public long index(int feature) {
        return indices[feature];
    }

    @Override
    public int count() {
        return indices.length;
    }

    @Override
    public int find(long index) {
        long span = index >> spanBits;
        return span < 0 || span >= firstInSpan.length - 1
                ? UNKNOWN
                : Math.max(
                        UNKNOWN,
                        Arrays.binarySearch(indices, firstInSpan[(int) span], firstInSpan[(int) span + 1], index));
    }

    @Override
    public int numberIn(Features others, int feature) {
        return others.find(indices[feature]);
    }

    @Override
    public String describe(int feature) {
        return "feature " + indices[feature];
    }
}
