package org.atoll.core.internal.sums;

/**
 * Lists of sums by ascending index, which run from some word of an array to its end. An entry is a <i>key</i>, which
 * holds the sum's index and level, and then the total of each bin from the lowest up. A bounded sum has one bin, at
 * level 0.
 */
final class Entries {
    private static final int LEVEL_BITS = 8;

    private Entries() {}

    static long key(int index, int level) {
        return (long) index << LEVEL_BITS | level;
    }

    static int index(long key) {
        return (int) (key >> LEVEL_BITS);
    }

    static int level(long key) {
        return (int) key & ((1 << LEVEL_BITS) - 1);
    }

    /**
     * Returns a new array in which the sum of two lists starts at {@code to}.
     *
     * @param width the words of an entry
     * @throws ArithmeticException if a total outgrows its word
     */
    static long[] add(long[] left, int leftFrom, long[] right, int rightFrom, int to, int width) {
        long[] sum = new long[to + wordsOfUnion(left, leftFrom, right, rightFrom, width)];
        int l = leftFrom;
        int r = rightFrom;
        int at = to;
        for (; l < left.length && r < right.length; at += width) {
            int order = index(left[l]) - index(right[r]);
            sum[at] = order == 0 ? Math.max(left[l], right[r]) : Math.min(left[l], right[r]);
            if (order <= 0) {
                addBins(left, l, sum, at, width);
                l += width;
            }
            if (order >= 0) {
                addBins(right, r, sum, at, width);
                r += width;
            }
        }
        // One of the two has ended.
        System.arraycopy(left, l, sum, at, left.length - l);
        System.arraycopy(right, r, sum, at, right.length - r);
        return sum;
    }

    /** The bins below the target's level are dropped, as in an accumulator. */
    private static void addBins(long[] source, int from, long[] target, int at, int width) {
        int dropped = (int) (target[at] - source[from]);
        for (int word = 1; word + dropped < width; word++) {
            target[at + word] = Math.addExact(target[at + word], source[from + word + dropped]);
        }
    }

    private static int wordsOfUnion(long[] left, int leftFrom, long[] right, int rightFrom, int width) {
        int l = leftFrom;
        int r = rightFrom;
        int words = 0;
        for (; l < left.length && r < right.length; words += width) {
            int order = index(left[l]) - index(right[r]);
            l += order <= 0 ? width : 0;
            r += order >= 0 ? width : 0;
        }
        return words + (left.length - l) + (right.length - r);
    }
}
