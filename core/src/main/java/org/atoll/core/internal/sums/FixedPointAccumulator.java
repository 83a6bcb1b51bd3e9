package org.atoll.core.internal.sums;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sums of one word each. A term is cut, towards zero, to a multiple of the finest unit that the bound allows. */
public final class FixedPointAccumulator implements Accumulator {
    static final int ENTRY_WORDS = 2;

    /** Keeps the factor finite when the bound is zero or nearly. */
    private static final int LOWEST_EXPONENT = -900;

    private final double bound;
    private final long terms;

    /** The power of two that is one over the unit. */
    private final double factor;

    /** The most that terms within the bound add up to, in units. */
    private final long capacity;

    private final long[] words;

    public FixedPointAccumulator(int length, double bound, long terms) {
        this.bound = bound;
        this.terms = terms;
        int bits = Long.numberOfLeadingZeros(Math.max(0, terms - 1)) - 1;
        this.factor = Math.scalb(1.0, bits - Math.max(LOWEST_EXPONENT, Math.getExponent(bound) + 1));
        this.capacity = terms * (long) (bound * factor);
        this.words = new long[length];
    }

    public double unit() {
        return 1 / factor;
    }

    /** Returns the sums in units, and not a copy. */
    public long[] words() {
        return words;
    }

    @Override
    public void add(int index, double term) {
        if (!(Math.abs(term) <= bound)) {
            throw new ArithmeticException("The term " + term + " of sum " + index + " is past the bound of " + bound);
        }
        addUnits(index, (long) (term * factor));
    }

    private void addUnits(int index, long units) {
        try {
            words[index] = Math.addExact(words[index], units);
        } catch (ArithmeticException e) {
            throw tooManyTerms("Sum " + index);
        }
    }

    @Override
    public double get(int index) {
        if (words[index] > capacity || words[index] < -capacity) {
            throw tooManyTerms("Sum " + index);
        }
        return (double) words[index] / factor;
    }

    @Override
    public void merge(int index, Accumulator other, int otherIndex) {
        addUnits(index, ((FixedPointAccumulator) other).words[otherIndex]);
    }

    @Override
    public void merge(int index, DataInput in) throws IOException {
        addUnits(index, in.readLong());
    }

    @Override
    public void write(int index, DataOutput out) throws IOException {
        out.writeLong(words[index]);
    }

    @Override
    public Accumulator empty(int length) {
        return new FixedPointAccumulator(length, bound, terms);
    }

    @Override
    public int bits() {
        long all = 0;
        for (long word : words) {
            all |= Words.magnitude(word);
        }
        return Words.bits(all);
    }

    /** A list has twice the bytes of the vector, and saves only one collective. */
    @Override
    public int shortLength() {
        return 256;
    }

    @Override
    public long @Nullable [] list(int from, int most) {
        int count = 0;
        for (int i = 0; i < words.length && count <= most; i++) {
            count += words[i] == 0 ? 0 : 1;
        }
        if (count > most) {
            return null;
        }
        long[] entries = new long[from + ENTRY_WORDS * count];
        for (int i = 0, to = from; to < entries.length; i++) {
            if (words[i] != 0) {
                entries[to++] = Entries.key(i, 0);
                entries[to++] = words[i];
            }
        }
        return entries;
    }

    @Override
    public void replace(long[] entries, int from) {
        for (int entry = from; entry < entries.length; entry += ENTRY_WORDS) {
            words[Entries.index(entries[entry])] = entries[entry + 1];
        }
    }

    @Override
    public void allReduce(Collectives members, boolean mayOverflow, Runnable then) {
        if (!mayOverflow) {
            members.sum(words, words.length, then);
            return;
        }
        Words.sumHalves(members, words, highs -> {
            try {
                Words.joinHalves(words, highs);
            } catch (ArithmeticException e) {
                throw tooManyTerms("A sum");
            }
            then.run();
        });
    }

    private ArithmeticException tooManyTerms(String sum) {
        return new ArithmeticException(sum + " has more than the " + terms + " terms that its bound allows");
    }
}
