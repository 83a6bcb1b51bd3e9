package org.atoll.trainer.passes;

/**
 * Sums in fixed point that are as precise as a {@link DoubleDouble}. Each has three words, and each word keeps the
 * fraction that the one before cuts off. The mean size of a sum's terms must be below 1.
 */
final class WideSums {
    static final int WORDS = 3;

    /** With no more bits than this in a word, the low half of a term has nothing for the first word. */
    private static final int MAX_BITS = 50;

    private final long[] words;
    private final int first;
    private final int bits;
    private final double word;
    private final long rows;

    /** The last term, and its words. Where features are 0 or 1, nearly all of a row's terms are equal. */
    private double lastTerm;

    private double lastRest;
    private long firstWord;
    private long secondWord;
    private long thirdWord;

    /** Takes an array whose words from the first on are those of sums over so many rows. */
    WideSums(long[] words, int first, long rows) {
        this.words = words;
        this.first = first;
        this.rows = rows;
        // One more bit is spare, since both halves of a term add to the later words.
        bits = Math.min(MAX_BITS, FixedPoint.of(1, rows).bits() - 1);
        word = Math.scalb(1.0, bits);
    }

    /** Adds a term and what rounding left out of it. */
    void add(int sum, double term, double rest) {
        if (term != lastTerm || rest != lastRest) {
            split(term, rest);
        }
        int at = first + WORDS * sum;
        words[at] += firstWord;
        words[at + 1] += secondWord;
        words[at + 2] += thirdWord;
    }

    /** Adds an exact product times a power of two. */
    void addProduct(int sum, double a, double b, double scale) {
        double product = a * b;
        add(sum, product * scale, Math.fma(a, b, -product) * scale);
    }

    /** Returns a sum over the rows' count, times two to a power. */
    DoubleDouble mean(int sum, int exponent) {
        DoubleDouble total = DoubleDouble.ZERO;
        for (int i = WORDS - 1; i >= 0; i--) {
            total = total.plus(DoubleDouble.ofLong(words[first + WORDS * sum + i]))
                    .scaled(-bits);
        }
        return total.over(DoubleDouble.ofLong(rows)).scaled(exponent);
    }

    /** Returns the most that is cut off a term. */
    double resolution() {
        return Math.scalb(1.0, -WORDS * bits);
    }

    private void split(double term, double rest) {
        double whole = Math.rint(term * word);
        double fraction = (term * word - whole) * word;
        double second = Math.rint(fraction);
        double scaledRest = rest * word * word;
        double secondOfRest = Math.rint(scaledRest);
        lastTerm = term;
        lastRest = rest;
        firstWord = (long) whole;
        secondWord = (long) second + (long) secondOfRest;
        thirdWord = (long) (((fraction - second) + (scaledRest - secondOfRest)) * word);
    }
}
