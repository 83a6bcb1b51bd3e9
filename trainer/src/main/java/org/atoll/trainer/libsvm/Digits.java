package org.atoll.trainer.libsvm;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads up to eight decimal digits at once, as the bytes of one word, with the first digit in the lowest. */
final class Digits {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private Digits() {}

    /** Returns the next eight bytes, in which each digit has become its value. */
    static long word(byte[] text, int at) {
        return (long) WORDS.get(text, at) ^ ('0' * EACH_BYTE);
    }

    /** Returns the number of digits with which a word starts. */
    static int count(long word) {
        // This sets the top bit of each byte above 9. Only such a byte can carry into the next.
        long others = (word | (word + (0x7f - 9) * EACH_BYTE)) & (EACH_BYTE << 7);
        return Long.numberOfTrailingZeros(others) >>> 3;
    }

    /** Returns the number that a word's first digits spell. Each step joins neighbours: digits, pairs, then fours. */
    static long value(long word, int count) {
        // In two halves, since a shift by 64 would do nothing.
        int half = (Long.BYTES - count) * (Byte.SIZE / 2);
        long digits = word << half << half;
        long pairs = ((digits * (1 + (10L << 8))) >>> 8) & 0x00ff_00ff_00ff_00ffL;
        long fours = ((pairs * (1 + (100L << 16))) >>> 16) & 0x0000_ffff_0000_ffffL;
        return (fours * (1 + (10_000L << 32))) >>> 32;
    }
}
