package org.atoll.operators;

import java.util.random.RandomGenerator;

/**
 * Random numbers that depend on a seed, a step and a row, and on nothing else. They are the same on whichever worker
 * holds the row, and when a step is repeated, so there is no generator to keep.
 *
 * <pre>{@code
 * RandomGenerator random = new KeyedRandom(seed, step, row);
 * boolean isDropped = random.nextDouble() < 0.1;
 * }</pre>
 *
 * <p>It is SplitMix64, started at a hash of the three numbers, so making one costs as much as three draws. It is not
 * for secrets, and is for one thread at a time.
 */
public final class KeyedRandom implements RandomGenerator {
    /** 2 to the 64, divided by the golden ratio. It is odd, so the state passes through every value. */
    private static final long INCREMENT = 0x9e3779b97f4a7c15L;

    private long state;

    /** Starts the sequence of these three numbers. Any values will do, including negative ones. */
    public KeyedRandom(long seed, long step, long row) {
        state = mix(mix(mix(seed + INCREMENT) + step + INCREMENT) + row + INCREMENT);
    }

    /** Returns the next 64 bits. */
    @Override
    public long nextLong() {
        state += INCREMENT;
        return mix(state);
    }

    /** Returns a standard normal number, by Box and Muller's method, since the JDK's own may differ between JDKs. */
    @Override
    public double nextGaussian() {
        return StrictMath.sqrt(2 * nextExponential()) * StrictMath.cos(2 * Math.PI * nextDouble());
    }

    /** Returns a normal number with this mean and standard deviation. */
    @Override
    public double nextGaussian(double mean, double deviation) {
        if (!(deviation >= 0)) {
            throw new IllegalArgumentException("A standard deviation must be at least 0, not " + deviation);
        }
        return mean + deviation * nextGaussian();
    }

    /** Returns an exponential number with mean 1, which is the same on every JDK. */
    @Override
    public double nextExponential() {
        return -StrictMath.log1p(-nextDouble());
    }

    /** A permutation of the longs, in which each bit of the result depends on all bits of the argument. */
    static long mix(long value) {
        long bits = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
