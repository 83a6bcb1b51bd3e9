package org.atoll.trainer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import org.junit.jupiter.api.Test;

class RocAreaTest {
    @Test
    void aTieCountsHalf() {
        RocArea area = new RocArea();
        area.add(0.0, true, 1);
        area.add(3, true, 1);
        assertThat(area.value()).isEmpty();

        area.add(-0.0, false, 1);
        area.add(-1, false, 1);
        area.add(-2, true, 1);

        assertThat(area.value()).hasValue(3.5 / 6);
    }

    @Test
    void moreScoresThanBinsLoseLittle() {
        double[] scores =
                new Random(1).doubles(2L * RocArea.MAX_BINS, -3, 3).sorted().toArray();
        Random labels = new Random(2);
        RocArea area = new RocArea();
        double orderedPairs = 0;
        double negatives = 0;
        for (double score : scores) {
            boolean positive = labels.nextDouble() < Logistic.probability(score);
            area.add(score, positive, 1);
            orderedPairs += positive ? negatives : 0;
            negatives += positive ? 0 : 1;
        }

        assertThat(area.value().orElseThrow())
                .isCloseTo(orderedPairs / negatives / (scores.length - negatives), within(1e-6));
    }
}
