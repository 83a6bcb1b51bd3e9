package org.atoll.core.internal.sums;

import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What some members bring to the first collective of an allreduce of sums. It has a header, the earlier reductions that
 * their sums hold, and the {@link Entries} of their sums if each member has listed its own. If all have, that
 * collective is the only one.
 *
 * <p>All members end with the same header, so they refuse alike, and choose alike between the list and whole vectors.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
public record SumsMessage(long[] words) {
    /** The least length in the high half, and the greatest in the low half. */
    private static final int LENGTHS = 0;

    private static final int BOUND = 1;
    private static final int TERMS = 2;
    private static final int STATE = 3;

    /** The greatest of the members' {@link Accumulator#bits}. */
    private static final int BITS = 4;

    /** The greatest of the members' random numbers, which names this reduction. */
    private static final int DRAWN = 5;

    /** How many earlier reductions follow. */
    private static final int REDUCTIONS = 6;

    private static final int HEADER_WORDS = 7;

    // The states. Of two, the greater stays.
    private static final long LISTED = 0;
    private static final long NOT_LISTED = 1;
    private static final long SHAPES_DIFFER = 2;

    /**
     * A member lists long sums if it has touched at most one in so many of an even share. So all lists together are far
     * shorter than the vectors, and little is wasted if one member turns out to be dense.
     */
    private static final int SPARSITY = 4;

    /** Returns one member's message. */
    public static SumsMessage of(Shape shape, long[] reductions, Accumulator sums, int members) {
        int most = shape.length() <= sums.shortLength() ? shape.length() : shape.length() / SPARSITY / members;
        int from = HEADER_WORDS + reductions.length;
        int bits = sums.bits();
        long[] listed = bits < Long.SIZE ? sums.list(from, most) : null;
        long[] words = listed != null ? listed : new long[from];
        words[LENGTHS] = lengths(shape.length(), shape.length());
        words[BOUND] = Double.doubleToRawLongBits(shape.bound());
        words[TERMS] = shape.terms();
        words[STATE] = listed != null ? LISTED : NOT_LISTED;
        words[BITS] = bits;
        words[DRAWN] = ThreadLocalRandom.current().nextLong();
        words[REDUCTIONS] = reductions.length;
        System.arraycopy(reductions, 0, words, HEADER_WORDS, reductions.length);
        return new SumsMessage(words);
    }

    /** Returns the words of the message that stands for the members of two others. */
    public static long[] merge(long[] left, long[] right) {
        boolean alike = left[LENGTHS] == right[LENGTHS] && left[BOUND] == right[BOUND] && left[TERMS] == right[TERMS];
        long state = alike ? Math.max(left[STATE], right[STATE]) : SHAPES_DIFFER;
        int leftFrom = firstEntry(left);
        int rightFrom = firstEntry(right);
        int to = leftFrom + rightFrom - HEADER_WORDS;
        long[] words;
        try {
            words = state == LISTED
                    ? Entries.add(left, leftFrom, right, rightFrom, to, entryWords(left))
                    : new long[to];
        } catch (ArithmeticException e) {
            // Other members' terms may bring that total back, and whole vectors are added in halves.
            state = NOT_LISTED;
            words = new long[to];
        }
        words[LENGTHS] = lengths(Math.min(least(left), least(right)), Math.max(greatest(left), greatest(right)));
        words[BOUND] = left[BOUND];
        words[TERMS] = left[TERMS];
        words[STATE] = state;
        words[BITS] = Math.max(left[BITS], right[BITS]);
        words[DRAWN] = Math.max(left[DRAWN], right[DRAWN]);
        words[REDUCTIONS] = left[REDUCTIONS] + right[REDUCTIONS];
        System.arraycopy(left, HEADER_WORDS, words, HEADER_WORDS, leftFrom - HEADER_WORDS);
        System.arraycopy(right, HEADER_WORDS, words, leftFrom, rightFrom - HEADER_WORDS);
        return words;
    }

    /** Returns why the members' sums must not be added, if they must not. It takes one member's rank and shape. */
    public Optional<String> refusal(int rank, Shape own) {
        if (words[STATE] == SHAPES_DIFFER) {
            String how = least(words) < greatest(words)
                    ? "length, from " + least(words) + " to " + greatest(words)
                    : "their bounds";
            return Optional.of("The members' Sums differ in " + how + ": rank " + rank + " has " + own);
        } else if (words[REDUCTIONS] > 1 && sharesAReduction()) {
            return Optional.of("These Sums hold the result of an earlier allReduce, and so do another member's,"
                    + " so this allReduce would count its terms more than once. Make new Sums for each allReduce,"
                    + " inside the step, and keep a running total apart from them");
        }
        return Optional.empty();
    }

    /** Returns the number by which all members remember this reduction. */
    public long reduction() {
        return words[DRAWN];
    }

    /** Gives a member's sums the terms of all members, from the list or by more collectives, and runs what follows. */
    public void complete(Accumulator sums, int members, Accumulator.Collectives collectives, Runnable then) {
        if (words[STATE] == LISTED) {
            sums.replace(words, firstEntry(words));
            then.run();
        } else {
            int growthBits = Integer.SIZE - Integer.numberOfLeadingZeros(members - 1);
            sums.allReduce(collectives, words[BITS] + growthBits > Long.SIZE - 1, then);
        }
    }

    /** Sums may be reduced in sub-groups and then across them, as long as no two members bring the same result. */
    private boolean sharesAReduction() {
        return Arrays.stream(words, HEADER_WORDS, firstEntry(words)).distinct().count() < words[REDUCTIONS];
    }

    private static int firstEntry(long[] words) {
        return HEADER_WORDS + (int) words[REDUCTIONS];
    }

    private static int entryWords(long[] words) {
        return Double.isFinite(Double.longBitsToDouble(words[BOUND]))
                ? FixedPointAccumulator.ENTRY_WORDS
                : BinnedAccumulator.ENTRY_WORDS;
    }

    private static long lengths(int least, int greatest) {
        return (long) least << Integer.SIZE | greatest;
    }

    private static int least(long[] words) {
        return (int) (words[LENGTHS] >> Integer.SIZE);
    }

    private static int greatest(long[] words) {
        return (int) words[LENGTHS];
    }
}
