package org.atoll.core.internal.collective;

/**
 * What heads every message of an operation, on every data path. The layer above gives the fields their meaning. On an
 * ordered link a message is three words, which hold these and the count of elements, and then the elements, padded to a
 * whole word.
 *
 * @param number the low bits of the operation's number
 */
public record Envelope(int number, long call, long extent) {
    public static final int WORDS = 3;

    public static long pack(int high, int low) {
        return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
    }

    public static int high(long word) {
        return (int) (word >> Integer.SIZE);
    }
}
