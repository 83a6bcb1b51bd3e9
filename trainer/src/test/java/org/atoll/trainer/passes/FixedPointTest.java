package org.atoll.trainer.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.atoll.operators.Sums;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixedPointTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "1, 1024", "1.999, 1025", "1e300, 3", "1e-200, 1000000000000"})
    void theLargestSumFitsWithABitToSpareAndNoMore(double bound, long terms) {
        double largest = bound * FixedPoint.of(bound, terms).factor() * terms;

        assertThat(largest).isBetween(0x1p60, 0x1p62);
        assertThat(FixedPoint.sums(1, terms).unit()).isEqualTo(1);
    }

    @Test
    void twoWordsKeepTermsFarBelowTheBound() {
        FixedPoint scale = FixedPoint.of(1e12, 1000);
        Sums sums = FixedPoint.sums(2, 1000);

        for (int i = 0; i < 1000; i++) {
            scale.addWide(1e-3, sums, 0);
        }

        assertThat(scale.wideValue(sums.units(), 0)).isCloseTo(1, within(1e-15));
    }
}
