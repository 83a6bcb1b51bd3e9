package org.atoll.trainer.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
    private record Reals(List<Double> inText, double[] inArray) {}

    private record Mixed(byte[] bytes, short[] shorts, String text, List<int[]> ints, long[] longs) {}

    @Test
    void everyDoubleComesBackAsItWas() {
        DoubleStream special = DoubleStream.of(
                -0.0,
                0.0,
                Double.NaN,
                Double.POSITIVE_INFINITY,
                Double.NEGATIVE_INFINITY,
                Double.MIN_VALUE,
                Double.MAX_VALUE);
        DoubleStream others = DoubleStream.concat(
                new Random(1).doubles(10_000), new Random(2).longs(10_000).mapToDouble(Double::longBitsToDouble));
        double[] values = DoubleStream.concat(special, others).toArray();
        List<Double> boxed = Arrays.stream(values).boxed().toList();

        Reals received = Wire.decode(Wire.encode(new Reals(boxed, values)), Reals.class);

        assertThat(received.inText()).isEqualTo(boxed);
        assertThat(Arrays.mismatch(received.inArray(), values)).isEqualTo(-1);
    }

    @Test
    void eachArrayReturnsToItsPlace() {
        Mixed sent = new Mixed(
                new byte[] {1, -2, 3},
                new short[] {Short.MIN_VALUE},
                "apart",
                List.of(new int[] {4, 5}, new int[0], new int[] {6}),
                new long[] {Long.MAX_VALUE, 7});

        assertThat(Wire.decode(Wire.encode(sent), Mixed.class))
                .usingRecursiveComparison()
                .isEqualTo(sent);
    }

    @Test
    void labelsStayInTheOrderOfTheirValues() {
        RowStatistics sent =
                new RowStatistics(6, new TreeMap<>(Map.of(-1e-7, 1L, 2.0, 2L, 10.0, 3L)), 10, 1, false, 0, "é");

        RowStatistics received = (RowStatistics) Wire.decode(Wire.encode(sent), Aggregate.class);

        assertThat(received).isEqualTo(sent);
        assertThat(received.labels().keySet()).containsExactly(-1e-7, 2.0, 10.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 2, 1 << 27, Integer.MAX_VALUE})
    void aLengthThatTheMessageDoesNotHoldIsRefused(int length) {
        byte[] message = Wire.encode(new Aggregate.Keys(new long[1]));
        ByteBuffer.wrap(message)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(message.length - Long.BYTES - Integer.BYTES, length);

        assertThatThrownBy(() -> Wire.decode(message, Aggregate.class))
                .isInstanceOfAny(IndexOutOfBoundsException.class, ArithmeticException.class);
    }
}
