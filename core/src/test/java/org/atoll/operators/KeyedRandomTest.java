package org.atoll.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeyedRandomTest {
    /** The JDK's SplittableRandom is SplitMix64 too. A checkpoint resumes only while these numbers stay the same. */
    @Test
    void itIsSplitMix64FromAHashOfItsKey() {
        long start = first(first(first(1) + 2) + 3);
        assertThat(new KeyedRandom(1, 2, 3).longs(5).toArray())
                .isEqualTo(new SplittableRandom(start).longs(5).toArray());
    }

    @Test
    void nearbyKeysShareNoNumbers() {
        LongStream numbers =
                LongStream.range(0, 8000).flatMap(key -> new KeyedRandom(key % 20, key / 20 % 20, key / 400).longs(4));
        assertThat(numbers.distinct().count()).isEqualTo(32_000);
    }

    @Test
    void normalNumbersOfSuccessiveRowsHaveTheirMeanAndDeviation() {
        double[] numbers = LongStream.range(0, 40_000)
                .mapToDouble(row -> new KeyedRandom(1, 0, row).nextGaussian(5, 2))
                .toArray();
        assertThat(DoubleStream.of(numbers).sum() / numbers.length).isCloseTo(5, within(0.04));
        assertThat(DoubleStream.of(numbers).map(x -> (x - 5) * (x - 5)).sum() / numbers.length)
                .isCloseTo(4, within(0.12));
    }

    private static long first(long seed) {
        return new SplittableRandom(seed).nextLong();
    }
}
