package org.atoll.operators.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import org.apache.reef.io.serialization.Codec;
import org.junit.jupiter.api.Test;

class ArrayCodecsTest {
    private static <A> void assertRoundTrip(Codec<A> codec, A values, String hex) {
        assertThat(codec.encode(values)).isEqualTo(HexFormat.of().parseHex(hex));
        assertThat(codec.decode(HexFormat.of().parseHex(hex))).isEqualTo(values);
    }

    @Test
    void elementsAreLittleEndianWithNoHeader() {
        assertRoundTrip(new DoubleArrayCodec(), new double[] {1, -0.0}, "000000000000f03f0000000000000080");
        assertRoundTrip(new DoubleArrayCodec(), new double[0], "");
        assertRoundTrip(new FloatArrayCodec(), new float[] {1}, "0000803f");
        assertRoundTrip(new LongArrayCodec(), new long[] {-2}, "feffffffffffffff");
        assertRoundTrip(new IntArrayCodec(), new int[] {1, 256}, "0100000000010000");
        assertRoundTrip(new ByteArrayCodec(), new byte[] {1, -1}, "01ff");
    }

    @Test
    void bytesAreNeverShared() {
        byte[] bytes = {1};
        assertThat(new ByteArrayCodec().encode(bytes)).isNotSameAs(bytes);
        assertThat(new ByteArrayCodec().decode(bytes)).isNotSameAs(bytes);
    }

    @Test
    void impossibleLengthsAreRefused() {
        assertThatThrownBy(() -> new LongArrayCodec().decode(new byte[12])).hasMessageContaining("another codec");
        assertThatThrownBy(() -> Packing.allocate(1 << 28, Long.BYTES)).hasMessageContaining("2147483648 bytes");
    }
}
