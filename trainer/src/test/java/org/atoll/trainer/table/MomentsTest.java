package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MomentsTest {
    /** With one exponent, the largest significands fill a batch's sums to the brim. */
    @ParameterizedTest
    @ValueSource(ints = {1, 20, 200})
    void theSumsAreExact(int exponents) throws IOException {
        Random random = new Random(exponents);
        Moments moments = new Moments();
        BigDecimal[] expected = {BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO};
        for (int i = 0; i < 8000; i++) {
            double digits = i < 4000 ? Math.nextDown(2.0) : i % 50 == 0 ? 0 : 2 * random.nextDouble() - 1;
            double value = Math.scalb(digits, random.nextInt(exponents) - exponents / 2);
            double copies = i % 97 == 0 ? 2.5 : 1;
            moments.add(value, copies);
            for (int power = 0; power < expected.length; power++) {
                expected[power] =
                        expected[power].add(new BigDecimal(value).pow(power).multiply(new BigDecimal(copies)));
            }
        }
        moments.finish();

        DataInput sums = Texts.input(Texts.bytes(moments::writeTo));
        for (BigDecimal sum : expected) {
            assertThat(ExactSum.readFrom(sums).value()).isEqualByComparingTo(sum);
        }
    }
}
