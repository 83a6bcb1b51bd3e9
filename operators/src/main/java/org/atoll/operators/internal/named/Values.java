package org.atoll.operators.internal.named;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.serialization.Codec;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.healing.ArrayPool;
import org.atoll.core.internal.healing.Operator;
import org.atoll.core.internal.healing.PackedArrays;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.codec.ByteArrayCodec;
import org.atoll.operators.codec.DoubleArrayCodec;
import org.atoll.operators.codec.ElementWise;
import org.atoll.operators.codec.FloatArrayCodec;
import org.atoll.operators.codec.IntArrayCodec;
import org.atoll.operators.codec.LongArrayCodec;
import org.jspecify.annotations.Nullable;

/**
 * An operator's codec and reduce function, made safe for a log. A codec may hand out the caller's own array or a buffer
 * that it reuses, and a reduce function may write into its arguments; neither may reach what is replayed later.
 *
 * <p>A value of one of Atoll's array codecs travels as the array itself, unless it is one item of a list.
 */
final class Values<T> {
    private static final Map<String, ElementType<?>> ARRAY_CODECS = Map.of(
            DoubleArrayCodec.class.getName(), ElementType.of(Slice.of(new double[0])),
            FloatArrayCodec.class.getName(), ElementType.of(Slice.of(new float[0])),
            LongArrayCodec.class.getName(), ElementType.of(Slice.of(new long[0])),
            IntArrayCodec.class.getName(), ElementType.of(Slice.of(new int[0])),
            ByteArrayCodec.class.getName(), ElementType.of(Slice.of(new byte[0])));

    private static final Map<String, Op> ELEMENT_WISE = Map.of(
            ElementWise.Sum.class.getName(), Op.SUM,
            ElementWise.Min.class.getName(), Op.MIN,
            ElementWise.Max.class.getName(), Op.MAX);

    private final OperatorSpec spec;
    private final NamedGroup.TaskServices host;
    private final @Nullable ElementType<?> arrayType;
    private final @Nullable Class<?> arrayClass;

    Values(OperatorSpec spec, NamedGroup.TaskServices host) {
        this.spec = spec;
        this.host = host;
        arrayType = ARRAY_CODECS.get(spec.codec());
        arrayClass = arrayType == null ? null : arrayType.allocate(0).array().getClass();
    }

    /** Returns what the operator's function does to each element of an array, if that is known. */
    static @Nullable Op elementWise(OperatorSpec spec) {
        return spec.function() != null && ARRAY_CODECS.containsKey(spec.codec())
                ? ELEMENT_WISE.get(spec.function())
                : null;
    }

    @SuppressWarnings("unchecked") // REEF's specs name raw classes; only the program knows that they agree.
    Reduce.ReduceFunction<T> function() {
        return (Reduce.ReduceFunction<T>) host.instance(Objects.requireNonNull(spec.function()));
    }

    @SuppressWarnings("unchecked") // As above.
    private Codec<T> codec() {
        return (Codec<T>) host.instance(spec.codec());
    }

    /** Returns a copy for the log. */
    Slice<?> encode(T value, ArrayPool pool) {
        requireCodecsType(value);
        Slice<?> borrowed = arrayType != null ? arrayType.wrap(value) : Slice.of(codec().encode(value));
        return pool.copyOf(borrowed);
    }

    /** Encodes an item of a list. */
    byte[] encodeItem(T value) {
        requireCodecsType(value);
        byte[] bytes = codec().encode(value);
        return arrayType != null ? bytes : bytes.clone();
    }

    byte[] encodeAll(List<T> values) {
        return PackedArrays.pack(values.stream().map(this::encodeItem).toList());
    }

    /** Decodes a value that nothing else needs. */
    @SuppressWarnings("unchecked") // The codec's type is the array's.
    T decode(Slice<?> value) {
        return isArray(value) ? (T) value.array() : codec().decode(PackedArrays.bytes(value));
    }

    /** Decodes a value that stays in the log. */
    T decodeLogged(Slice<?> value) {
        return decode(ElementType.copyOf(value));
    }

    List<T> decodeAll(Collection<? extends Slice<?>> encoded) {
        List<T> values = new ArrayList<>(encoded.size());
        encoded.forEach(value -> values.add(decode(value)));
        return values;
    }

    /** An {@link Operator.Combiner} for single values. The result is encoded as the first of them is. */
    Slice<?> combine(Slice<?> own, List<Slice<?>> others) {
        return forGroup(() -> {
            List<T> values = new ArrayList<>(others.size() + 1);
            values.add(decodeLogged(own));
            values.addAll(decodeAll(others));
            T result = function().apply(values);
            return isArray(own) ? ElementType.copyOf(ElementType.of(own).wrap(result)) : Slice.of(encodeItem(result));
        });
    }

    /** Reduces values that nothing else needs. */
    T reduce(List<Slice<?>> encoded) {
        boolean combined = encoded.size() == 1 && elementWise(spec) != null;
        return forGroup(() -> combined ? decode(encoded.get(0)) : function().apply(decodeAll(encoded)));
    }

    /**
     * Makes a failure to combine the members' values a failure of the job. Were it this task's alone, the next member
     * would take over and fail too, until one was left with nothing to combine, and called its own value the result.
     */
    private <R> R forGroup(Supplier<R> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            throw new GroupException("The reduce function or the codec of " + spec.label() + " threw " + e, e);
        }
    }

    /** Every task and every attempt would make the same mistake, so it fails the job. */
    private void requireCodecsType(@Nullable Object value) {
        if (arrayClass != null && !arrayClass.isInstance(value)) {
            String given = value == null ? "null" : value.getClass().getTypeName();
            throw new GroupException("The value given to " + spec.label() + " is " + given + ", but the operator is"
                    + " declared with " + OperatorSpec.shortName(spec.codec()) + ", which carries " + arrayType
                    + "[]. Send that type, or declare the operator with another codec");
        }
    }

    private boolean isArray(Slice<?> value) {
        return ElementType.of(value) == arrayType;
    }
}
