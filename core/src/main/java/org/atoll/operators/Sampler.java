package org.atoll.operators;

import java.util.Arrays;

/**
 * Chooses shuffled minibatches of row numbers. An <i>epoch</i> visits every row once, in an order of its own. A batch
 * depends only on these three values and the step, so all workers get the same one, and there is no state to keep.
 *
 * <p>The order is computed and not stored, so a batch takes time and memory in proportion to its size.
 *
 * @param rows the number of rows, which are numbered from 0
 * @param batchSize the rows in a batch. The last batch of an epoch has those that are left, which may be fewer
 * @param seed chooses the orders
 */
public record Sampler(long rows, int batchSize, long seed) {
    private static final int ROUNDS = 8;

    /** With shorter halves, a Feistel network favours some orders. */
    private static final int MIN_HALF_BITS = 4;

    /** No row has this number, so a program may use the same seed for its own {@link KeyedRandom}. */
    private static final long NO_ROW = Long.MIN_VALUE;

    /** Refuses a sampler without rows, or with empty batches. */
    public Sampler {
        if (rows < 1) {
            throw new IllegalArgumentException("A sampler needs at least 1 row, not " + rows + ". Check the input.");
        }
        if (batchSize < 1) {
            throw new IllegalArgumentException("A batch must have at least 1 row, not " + batchSize);
        }
    }

    /** Returns the number of batches in an epoch. */
    public long stepsPerEpoch() {
        return (rows - 1) / batchSize + 1;
    }

    /** Returns the numbers of the rows in a step's batch. Steps count from 0, and go on through the epochs. */
    public long[] batch(long step) {
        if (step < 0) {
            throw new IllegalArgumentException("A step must be at least 0, not " + step);
        }
        long[] keys = new long[ROUNDS];
        KeyedRandom random = new KeyedRandom(seed, step / stepsPerEpoch(), NO_ROW);
        Arrays.setAll(keys, round -> random.nextLong());
        long first = step % stepsPerEpoch() * batchSize;
        long[] batch = new long[(int) Math.min(batchSize, rows - first)];
        Arrays.setAll(batch, i -> rowAt(first + i, keys));
        return batch;
    }

    /**
     * A Feistel network permutes the numbers below a power of 4. Applying it until the result is a row, which is
     * called cycle walking, permutes the rows. From 64 rows on, that takes at most four tries on average.
     */
    private long rowAt(long position, long[] keys) {
        int halfBits = Math.max(MIN_HALF_BITS, (Long.SIZE - Long.numberOfLeadingZeros(rows - 1) + 1) / 2);
        long mask = (1L << halfBits) - 1;
        long value = position;
        do {
            for (long key : keys) {
                long low = value & mask;
                value = (low << halfBits) | (((value >>> halfBits) + KeyedRandom.mix(key + low)) & mask);
            }
        } while (Long.compareUnsigned(value, rows) >= 0);
        return value;
    }
}
