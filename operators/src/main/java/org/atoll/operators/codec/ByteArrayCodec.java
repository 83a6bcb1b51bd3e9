package org.atoll.operators.codec;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;

/** Copies a {@code byte[]} each way, because an operator keeps the encoded bytes and the caller may change its own. */
public final class ByteArrayCodec implements Codec<byte[]> {
    @Inject
    public ByteArrayCodec() {}

    @Override
    public byte[] encode(byte[] values) {
        return values.clone();
    }

    @Override
    public byte[] decode(byte[] bytes) {
        return bytes.clone();
    }
}
