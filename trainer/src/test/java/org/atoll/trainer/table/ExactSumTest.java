package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExactSumTest {
    @Test
    void equalsDecimalArithmeticOverTheWholeRangeOfDoubles() {
        Random random = new Random(1);
        ExactSum[] parts = {new ExactSum(), new ExactSum()};
        BigDecimal expected = BigDecimal.ZERO;
        for (int i = 0; i < 2000; i++) {
            double term = Math.scalb(random.nextGaussian(), random.nextInt(-1080, 1020));
            parts[i % 2].add(term);
            expected = expected.add(new BigDecimal(term));
        }
        assertThat(parts[0].merge(parts[1]).value()).isEqualByComparingTo(expected);
    }
}
