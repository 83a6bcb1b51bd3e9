package org.atoll.core.internal.sums;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sums that need no bound, after Demmel and Nguyen's binned summation.
 *
 * <p>The range of doubles is cut into <i>bins</i> of 40 bits, at fixed places. A term's <i>slice</i> in a bin is what
 * the higher bins left of it, rounded to that bin's unit, so it depends on the term alone. A sum keeps the exact total
 * of the slices in three adjacent bins. Its <i>level</i> is the number of the lowest of them, and is the least at which
 * no term so far has a slice above the three. When a larger term raises the level, the bins that fall out are dropped
 * whole, which leaves what would be there had that term come first.
 *
 * <p>A sum is four adjacent words: the bins from the lowest up, and a header. A bin's word holds the bits of a double,
 * its <i>origin</i> plus its total. The origin is so large that the double's last bit is the bin's unit. So adding a
 * term to the double rounds it to a slice, and the word less the origin's bits is the total, in units.
 *
 * <p>The header holds the bits of the level's limit on terms. Its last bits count down the terms that the bins are sure
 * to have room for. A sum with no terms is all zeros.
 */
public final class BinnedAccumulator implements Accumulator {
    private static final int BINS = 3;
    private static final int HEADER = BINS;
    private static final int WORDS = BINS + 1;

    static final int ENTRY_WORDS = 1 + BINS;

    /** The most sums that one array holds. */
    public static final int MAX_LENGTH = Integer.MAX_VALUE / WORDS - 2;

    private static final int BIN_BITS = 40;
    private static final long BIN_MASK = (1L << BIN_BITS) - 1;
    private static final int FRACTION_BITS = 52;

    /** The unit of bin 0 is the least subnormal. */
    private static final int LOWEST_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;

    /** Added to the bits of a double, this moves it up by one bin. */
    private static final long BIN_STEP = (long) BIN_BITS << FRACTION_BITS;

    /** The bits of bin 0's origin. The last bit keeps its worth while the total is within 2⁵¹ units. */
    private static final long ORIGIN = Double.doubleToRawLongBits(1.5 * Double.MIN_NORMAL);

    /** A bin whose total has more bits is carried. What is left of the 2⁵¹ units is room for a countdown's slices. */
    private static final int TOTAL_BITS = 50;

    private static final long COUNTDOWN = (1L << (TOTAL_BITS - BIN_BITS)) - 1;

    /** Level 0's header with a full countdown, and the bits of its largest term: just under half the unit of bin 3. */
    private static final long LIMIT =
            Double.doubleToRawLongBits(Math.scalb(0.5, LOWEST_EXPONENT + BINS * BIN_BITS)) - 1;

    /**
     * A term times this, unrounded, is never half way between two units. Such a tie would be settled by the last bit of
     * the total so far, and so by the order of the terms.
     */
    private static final double NO_TIES = Math.nextDown(1.0);

    /** Below all bins. */
    private static final int EMPTY = -BINS;

    /** The level of the largest doubles. Its origins would overflow, so its terms are scaled down by a bin. */
    private static final int TOP_LEVEL = 50;

    /** Above all finite bins. Here the three tell whether any term was +∞, -∞ and NaN. */
    private static final int NOT_FINITE = TOP_LEVEL + BINS;

    /** Up to this many sums are likely to stay in a core's own cache. */
    private static final int CACHED_LENGTH = 1 << 14;

    private static final int BATCH = 256;

    private final int length;
    private final long[] words;

    /** The high halves that full bins have given up, laid out like the words; null until there is one. */
    private long @Nullable [] carries;

    /** Only keeps the compiler from dropping the reads of {@link #prefetch}. */
    @SuppressWarnings("unused")
    private long prefetched;

    public BinnedAccumulator(int length) {
        this.length = length;
        this.words = new long[WORDS * length];
    }

    @Override
    public void add(int index, double term) {
        int at = WORDS * Objects.checkIndex(index, length);
        if (!addQuickly(words, at, term)) {
            addSlowly(at, term);
        }
    }

    @Override
    public void add(int first, double factor, double[] values) {
        for (int i = addRun(first, factor, values, 0); i < values.length; i = addRun(first, factor, values, i + 1)) {
            addSlowly(WORDS * (first + i), factor * values[i]);
        }
    }

    @Override
    public void add(int[] indices, double factor, double[] values) {
        for (int from = 0, to; from < values.length; from = to) {
            to = from + Math.min(BATCH, values.length - from);
            if (length > CACHED_LENGTH) {
                prefetch(indices, from, to);
            }
            for (int i = addRun(indices, factor, values, from, to);
                    i < to;
                    i = addRun(indices, factor, values, i + 1, to)) {
                addSlowly(WORDS * indices[i], factor * values[i]);
            }
        }
    }

    /** Returns the first place whose term is slow. A loop with no call in it compiles to half the instructions. */
    private int addRun(int first, double factor, double[] values, int from) {
        int i = from;
        while (i < values.length && addQuickly(words, WORDS * (first + i), factor * values[i])) {
            i++;
        }
        return i;
    }

    private int addRun(int[] indices, double factor, double[] values, int from, int to) {
        int i = from;
        while (i < to && addQuickly(words, WORDS * Objects.checkIndex(indices[i], length), factor * values[i])) {
            i++;
        }
        return i;
    }

    /** Reads some sums in a loop so short that their cache misses overlap. */
    private void prefetch(int[] indices, int from, int to) {
        long all = 0;
        for (int i = from; i < to; i++) {
            int at = WORDS * Objects.checkIndex(indices[i], length);
            all |= words[at] | words[at + HEADER];
        }
        prefetched = all;
    }

    /** Adds a term, unless it is too large for the sum's level, or the countdown is over. */
    private static boolean addQuickly(long[] words, int at, double term) {
        long header = words[at + HEADER];
        if (magnitude(term) >= header || (header & COUNTDOWN) == 0) {
            return false;
        }
        deposit(words, at, term);
        words[at + HEADER] = header - 1;
        return true;
    }

    private static void deposit(long[] words, int at, double term) {
        double low = Double.longBitsToDouble(words[at]);
        double middle = Double.longBitsToDouble(words[at + 1]);
        double high = Double.longBitsToDouble(words[at + 2]);
        double newHigh = Math.fma(term, NO_TIES, high);
        double rest = term - (newHigh - high);
        double newMiddle = Math.fma(rest, NO_TIES, middle);
        double newLow = Math.fma(rest - (newMiddle - middle), NO_TIES, low);
        words[at + 2] = Double.doubleToRawLongBits(newHigh);
        words[at + 1] = Double.doubleToRawLongBits(newMiddle);
        words[at] = Double.doubleToRawLongBits(newLow);
    }

    private void addSlowly(int at, double term) {
        int needed = Double.isFinite(term) ? steps(magnitude(term) - LIMIT - 1 + BIN_STEP) : NOT_FINITE;
        if (words[at + HEADER] == 0 && needed < TOP_LEVEL) {
            // A first term, as many are in a long vector, has no bins to move or to carry.
            words[at] = origin(needed, 0);
            words[at + 1] = origin(needed, 1);
            words[at + 2] = origin(needed, 2);
            words[at + HEADER] = header(needed) - 1;
            deposit(words, at, term);
            return;
        }
        int level = Math.max(level(at), needed);
        raise(at, level);
        if (level <= TOP_LEVEL) {
            deposit(words, at, level < TOP_LEVEL ? term : term / (1L << BIN_BITS));
        } else if (needed == NOT_FINITE) {
            words[at + (Double.isNaN(term) ? 2 : term < 0 ? 1 : 0)]++;
        }
        for (int bin = 0; bin < BINS; bin++) {
            store(at, level, bin, total(at, level, bin));
        }
        words[at + HEADER] = header(level);
    }

    @Override
    public double get(int index) {
        int at = WORDS * index;
        int level = level(at);
        if (level == EMPTY) {
            return 0;
        }
        if (level == NOT_FINITE) {
            return (exactTotal(at, level, 0).signum() == 0 ? 0 : Double.POSITIVE_INFINITY)
                    + (exactTotal(at, level, 1).signum() == 0 ? 0 : Double.NEGATIVE_INFINITY)
                    + (exactTotal(at, level, 2).signum() == 0 ? 0 : Double.NaN);
        }
        // Scaling rounds nothing: a sum that ends up subnormal is a small multiple of the least subnormal.
        int exponent = LOWEST_EXPONENT + level * BIN_BITS;
        if ((carry(at) | carry(at + 1) | carry(at + 2)) == 0) {
            return round(total(at, level, 2), total(at, level, 1), total(at, level, 0), exponent);
        }
        BigInteger sum = BigInteger.ZERO;
        for (int bin = 0; bin < BINS; bin++) {
            sum = sum.add(exactTotal(at, level, bin).shiftLeft(bin * BIN_BITS));
        }
        return Math.scalb(sum.doubleValue(), exponent);
    }

    /** Rounds three bins once: it keeps their leading 63 bits, the last of which is set if any later one is. */
    private static double round(long high, long middle, long low, int exponent) {
        long upper = middle + (low >> BIN_BITS);
        long leading = high + (upper >> BIN_BITS);
        int first = Math.min(BIN_BITS, Long.SIZE - 1 - Words.bits(leading));
        leading = (leading << first) | ((upper & BIN_MASK) >> (BIN_BITS - first));
        int second = Math.min(BIN_BITS, Long.SIZE - 1 - Words.bits(leading));
        leading = (leading << second) | ((low & BIN_MASK) >> (BIN_BITS - second));
        long dropped = (upper & (BIN_MASK >> first)) | (low & (BIN_MASK >> second));
        return Math.scalb((double) (leading | Long.signum(dropped)), exponent + 2 * BIN_BITS - first - second);
    }

    @Override
    public void merge(int index, Accumulator other, int otherIndex) {
        BinnedAccumulator source = (BinnedAccumulator) other;
        int at = WORDS * index;
        int from = WORDS * otherIndex;
        int theirs = source.level(from);
        if (theirs == EMPTY) {
            return;
        }
        int level = Math.max(level(at), theirs);
        raise(at, level);
        int dropped = level - theirs;
        for (int bin = 0; bin + dropped < BINS; bin++) {
            addCarry(at + bin, source.carry(from + bin + dropped));
            store(at, level, bin, total(at, level, bin) + source.total(from, theirs, bin + dropped));
        }
    }

    @Override
    public void merge(int index, DataInput in) throws IOException {
        int theirs = in.readByte();
        if (theirs == EMPTY) {
            return;
        } else if (theirs < 0 || (theirs > TOP_LEVEL && theirs != NOT_FINITE)) {
            throw new StreamCorruptedException("No sum has the level " + theirs);
        }
        int at = WORDS * index;
        int level = Math.max(level(at), theirs);
        raise(at, level);
        for (int bin = theirs - level; bin < theirs - level + BINS; bin++) {
            long high = in.readLong();
            long low = Integer.toUnsignedLong(in.readInt());
            if (bin >= 0) {
                // Carries double the memory, so only a total that needs one gets one.
                boolean fits = Words.bits(high) + Words.HALF_BITS <= TOTAL_BITS;
                addCarry(at + bin, fits ? 0 : high);
                store(at, level, bin, total(at, level, bin) + (fits ? high << Words.HALF_BITS : 0) + low);
            }
        }
    }

    /** Writes each bin's whole total, since how that is divided between the bin and its carry depends on the order. */
    @Override
    public void write(int index, DataOutput out) throws IOException {
        int at = WORDS * index;
        int level = level(at);
        out.writeByte(level);
        for (int bin = 0; bin < BINS && level != EMPTY; bin++) {
            long total = total(at, level, bin);
            out.writeLong(Math.addExact(carry(at + bin), Words.high(total)));
            out.writeInt((int) total);
        }
    }

    @Override
    public Accumulator empty(int length) {
        return new BinnedAccumulator(length);
    }

    @Override
    public int bits() {
        long all = 0;
        if (carries != null) {
            for (long carry : carries) {
                all |= Words.magnitude(carry);
            }
        }
        return Math.max(TOTAL_BITS + 1, Words.bits(all) + Words.HALF_BITS) + 1;
    }

    @Override
    public int shortLength() {
        return 1024;
    }

    @Override
    public long @Nullable [] list(int from, int most) {
        int count = 0;
        for (int i = 0; i < length && count <= most; i++) {
            count += words[WORDS * i + HEADER] == 0 ? 0 : 1;
        }
        if (count > most) {
            return null;
        }
        long[] entries = new long[from + ENTRY_WORDS * count];
        for (int i = 0, to = from; to < entries.length; i++) {
            int at = WORDS * i;
            if (words[at + HEADER] != 0) {
                int level = level(at);
                entries[to++] = Entries.key(i, level);
                for (int bin = 0; bin < BINS; bin++) {
                    entries[to++] = total(at, level, bin) + (carry(at + bin) << Words.HALF_BITS);
                }
            }
        }
        return entries;
    }

    /** Every sum with a carry has been listed, so its carry is in the entries. */
    @Override
    public void replace(long[] entries, int from) {
        carries = null;
        for (int entry = from; entry < entries.length; entry += ENTRY_WORDS) {
            int at = WORDS * Entries.index(entries[entry]);
            int level = Entries.level(entries[entry]);
            words[at + HEADER] = header(level);
            for (int bin = 0; bin < BINS; bin++) {
                store(at, level, bin, entries[entry + 1 + bin]);
            }
        }
    }

    /** The members agree on the levels, and add their totals, which they pack at the front of the array meanwhile. */
    @Override
    public void allReduce(Collectives members, boolean mayOverflow, Runnable then) {
        byte[] levels = new byte[length];
        for (int i = 0; i < length; i++) {
            levels[i] = (byte) Math.max(0, level(WORDS * i));
        }
        Runnable finish = () -> {
            unpack(levels);
            then.run();
        };
        members.max(levels, () -> {
            pack(levels, mayOverflow);
            members.sum(words, BINS * length, () -> sumCarries(members, mayOverflow, finish));
        });
    }

    /** Brings each sum to the members' level, and moves its bins to the front of the words, without their headers. */
    private void pack(byte[] levels, boolean mayOverflow) {
        for (int i = 0; i < length; i++) {
            int at = WORDS * i;
            raise(at, levels[i]);
            for (int bin = 0; bin < BINS; bin++) {
                long total = total(at, levels[i], bin);
                if (mayOverflow) {
                    addCarry(at + bin, Words.high(total));
                }
                words[BINS * i + bin] = mayOverflow ? Words.low(total) : total + (carry(at + bin) << Words.HALF_BITS);
            }
        }
    }

    private void sumCarries(Collectives members, boolean mayOverflow, Runnable then) {
        if (!mayOverflow) {
            carries = null;
            then.run();
            return;
        }
        Words.sumHalves(members, carries(), highs -> {
            Words.joinHalves(carries(), highs);
            then.run();
        });
    }

    private void unpack(byte[] levels) {
        for (int i = length - 1; i >= 0; i--) {
            words[WORDS * i + HEADER] = header(levels[i]);
            for (int bin = BINS - 1; bin >= 0; bin--) {
                store(WORDS * i, levels[i], bin, words[BINS * i + bin]);
            }
        }
    }

    /** Sets a sum's level, which must not fall. */
    private void raise(int at, int level) {
        int old = level(at);
        if (level == old) {
            return;
        }
        for (int bin = 0; bin < BINS; bin++) {
            int from = bin + level - old;
            if (carries != null) {
                carries[at + bin] = from < BINS ? carries[at + from] : 0;
            }
            store(at, level, bin, from < BINS ? total(at, old, from) : 0);
        }
        words[at + HEADER] = header(level);
    }

    /** Each bin has a carry of its own, since what it passed to the next bin could not be dropped with it. */
    private void store(int at, int level, int bin, long total) {
        boolean full = Words.magnitude(total) >> TOTAL_BITS != 0;
        if (full) {
            addCarry(at + bin, Words.high(total));
        }
        words[at + bin] = origin(level, bin) + (full ? Words.low(total) : total);
    }

    private long total(int at, int level, int bin) {
        return words[at + bin] - origin(level, bin);
    }

    private BigInteger exactTotal(int at, int level, int bin) {
        return BigInteger.valueOf(carry(at + bin))
                .shiftLeft(Words.HALF_BITS)
                .add(BigInteger.valueOf(total(at, level, bin)));
    }

    private long carry(int word) {
        return carries == null ? 0 : carries[word];
    }

    private void addCarry(int word, long carry) {
        if (carry != 0) {
            carries()[word] = Math.addExact(carry(word), carry);
        }
    }

    private long[] carries() {
        if (carries == null) {
            carries = new long[words.length];
        }
        return carries;
    }

    private int level(int at) {
        long header = words[at + HEADER];
        return header > 0 ? steps(header + COUNTDOWN - LIMIT) : header == 0 ? EMPTY : (int) -header;
    }

    /** From the top level on, a header is negative, so that no term passes the test in {@link #addQuickly}. */
    private static long header(int level) {
        return level < TOP_LEVEL ? LIMIT + level * BIN_STEP : -level;
    }

    private static long origin(int level, int bin) {
        return ORIGIN + (Math.min(level, TOP_LEVEL - 1) + bin) * BIN_STEP;
    }

    private static int steps(long bits) {
        return (int) (bits >> FRACTION_BITS) / BIN_BITS;
    }

    /** Returns bits that are in the order of the terms' sizes, with NaN last. */
    private static long magnitude(double term) {
        return Double.doubleToRawLongBits(term) & Long.MAX_VALUE;
    }
}
