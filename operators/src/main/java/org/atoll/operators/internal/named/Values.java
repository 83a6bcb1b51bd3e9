package org.atoll.operators.internal.named;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.serialization.Codec;
import org.atoll.operators.codec.DoubleArrayCodec;
import org.atoll.operators.codec.FloatArrayCodec;
import org.atoll.operators.codec.IntArrayCodec;
import org.atoll.operators.codec.LongArrayCodec;
import org.atoll.operators.internal.healing.Parcel;
import org.jspecify.annotations.Nullable;

/**
 * An operator's codec and reduce function, made safe for a log. A codec may hand out the caller's own array or a buffer
 * that it reuses, and a reduce function may write into its arguments; neither may reach bytes that are replayed later.
 */
final class Values<T> {
    /** These always copy, so that a second copy would only cost time. */
    private static final Set<Class<?>> COPYING_CODECS =
            Set.of(DoubleArrayCodec.class, FloatArrayCodec.class, LongArrayCodec.class, IntArrayCodec.class);

    private final Codec<T> codec;
    private final Reduce.@Nullable ReduceFunction<T> function;
    private final boolean copies;

    Values(Codec<T> codec, Reduce.@Nullable ReduceFunction<T> function) {
        this.codec = codec;
        this.function = function;
        copies = COPYING_CODECS.contains(codec.getClass());
    }

    Reduce.ReduceFunction<T> function() {
        return Objects.requireNonNull(function);
    }

    byte[] encode(T value) {
        return isolate(codec.encode(value));
    }

    byte[] encodeAll(List<T> values) {
        return Parcel.pack(values.stream().map(this::encode).toList());
    }

    /** Decodes bytes that nothing else needs. */
    T decode(byte[] bytes) {
        return codec.decode(bytes);
    }

    /** Decodes bytes that stay in the log. */
    T decodeLogged(byte[] bytes) {
        return codec.decode(isolate(bytes));
    }

    List<T> decodeAll(List<byte[]> encoded) {
        List<T> values = new ArrayList<>(encoded.size());
        encoded.forEach(bytes -> values.add(decode(bytes)));
        return values;
    }

    /** An {@link Operator.Combiner} for single values. */
    byte[] combine(byte[] own, List<byte[]> others) {
        List<T> values = new ArrayList<>(others.size() + 1);
        values.add(decodeLogged(own));
        values.addAll(decodeAll(others));
        return encode(function().apply(values));
    }

    private byte[] isolate(byte[] bytes) {
        return copies ? bytes : bytes.clone();
    }
}
