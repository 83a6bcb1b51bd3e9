package org.atoll.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 6, 7, 8, 255, 256, 257, 1024, 1025, 70_000})
    void eachEpochVisitsEachRowOnce(int rows) {
        for (int epoch = 0; epoch < 3; epoch++) {
            long[] order = epoch(new Sampler(rows, 7, 1), epoch);
            Arrays.sort(order);
            assertThat(order).isEqualTo(LongStream.range(0, rows).toArray());
        }
    }

    @Test
    void theOrderDependsOnTheSeedAndTheEpochButNotOnTheBatchSize() {
        assertThat(epoch(new Sampler(100, 7, 1), 1))
                .isEqualTo(epoch(new Sampler(100, 1000, 1), 1))
                .isNotEqualTo(epoch(new Sampler(100, 7, 1), 0))
                .isNotEqualTo(epoch(new Sampler(100, 7, 2), 1));
    }

    @Test
    void allOrdersOfAFewRowsAreEquallyLikely() {
        Sampler sampler = new Sampler(4, 4, 1);
        Map<String, Long> counts = LongStream.range(0, 24_000)
                .mapToObj(step -> Arrays.toString(sampler.batch(step)))
                .collect(Collectors.groupingBy(order -> order, Collectors.counting()));
        // Four standard deviations.
        assertThat(counts.values()).hasSize(24).allMatch(count -> Math.abs(count - 1000) < 124);
    }

    @ParameterizedTest
    @ValueSource(longs = {1_000_000_000_000L, Long.MAX_VALUE})
    void aBatchSpreadsOverMoreRowsThanFitInMemory(long rows) {
        Sampler sampler = new Sampler(rows, 10_000, 1);
        long[] batch = sampler.batch(sampler.stepsPerEpoch() - 2);
        assertThat(LongStream.of(batch).filter(row -> 0 <= row && row < rows).distinct())
                .hasSize(10_000);
        assertThat(LongStream.of(batch).filter(row -> row < rows / 2).count()).isCloseTo(5000, within(200L));
    }

    @Test
    void valuesThatMakeNoBatchAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new Sampler(0, 1, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> new Sampler(1, 0, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> new Sampler(1, 1, 1).batch(-1));
    }

    private static long[] epoch(Sampler sampler, long epoch) {
        return LongStream.range(epoch * sampler.stepsPerEpoch(), (epoch + 1) * sampler.stepsPerEpoch())
                .flatMap(step -> LongStream.of(sampler.batch(step)))
                .toArray();
    }
}
