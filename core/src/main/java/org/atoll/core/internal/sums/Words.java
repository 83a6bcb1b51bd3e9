package org.atoll.core.internal.sums;

import java.util.function.Consumer;

/** Arithmetic on the 64-bit words of accumulators. */
final class Words {
    /** A word that could overflow is split here, into a low half and a carry. */
    static final int HALF_BITS = 32;

    private static final long LOW_HALF = (1L << HALF_BITS) - 1;

    private Words() {}

    static long low(long word) {
        return word & LOW_HALF;
    }

    static long high(long word) {
        return word >> HALF_BITS;
    }

    /** Returns a word's bits without the copies of its sign. */
    static long magnitude(long word) {
        return word ^ (word >> (Long.SIZE - 1));
    }

    static int bits(long word) {
        return Long.SIZE - Long.numberOfLeadingZeros(magnitude(word));
    }

    /** Adds up the members' words in halves. The low ones stay in place, and what follows gets the high ones. */
    static void sumHalves(Accumulator.Collectives members, long[] words, Consumer<long[]> then) {
        long[] highs = new long[words.length];
        for (int i = 0; i < words.length; i++) {
            highs[i] = high(words[i]);
            words[i] = low(words[i]);
        }
        members.sum(words, words.length, () -> members.sum(highs, highs.length, () -> then.accept(highs)));
    }

    /** Makes whole words of summed halves, and throws {@link ArithmeticException} if one overflows. */
    static void joinHalves(long[] words, long[] highs) {
        for (int i = 0; i < words.length; i++) {
            words[i] = Math.multiplyExact(highs[i] + high(words[i]), 1L << HALF_BITS) | low(words[i]);
        }
    }
}
