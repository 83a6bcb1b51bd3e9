package org.atoll.core.internal.partitions;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.BiConsumer;
import org.atoll.operators.GroupException;

/** A kind of primitive array, and its elements as bytes in little-endian order. */
public enum ArrayBytes {
    DOUBLES(
            double[].class,
            Double.BYTES,
            (a, b) -> b.asDoubleBuffer().put(a),
            (a, b) -> b.asDoubleBuffer().get(a)),
    FLOATS(
            float[].class,
            Float.BYTES,
            (a, b) -> b.asFloatBuffer().put(a),
            (a, b) -> b.asFloatBuffer().get(a)),
    LONGS(
            long[].class,
            Long.BYTES,
            (a, b) -> b.asLongBuffer().put(a),
            (a, b) -> b.asLongBuffer().get(a)),
    INTS(
            int[].class,
            Integer.BYTES,
            (a, b) -> b.asIntBuffer().put(a),
            (a, b) -> b.asIntBuffer().get(a)),
    SHORTS(
            short[].class,
            Short.BYTES,
            (a, b) -> b.asShortBuffer().put(a),
            (a, b) -> b.asShortBuffer().get(a)),
    CHARS(
            char[].class,
            Character.BYTES,
            (a, b) -> b.asCharBuffer().put(a),
            (a, b) -> b.asCharBuffer().get(a)),
    BYTES(byte[].class, 1, (a, b) -> b.put(a), (a, b) -> b.get(a)),
    BOOLEANS(boolean[].class, 1, ArrayBytes::putBooleans, ArrayBytes::getBooleans);

    /** The longest array of bytes that a JVM makes, less room for a heading. */
    public static final int MAX_BYTES = Integer.MAX_VALUE - 32;

    private static final List<ArrayBytes> ALL = List.of(values());

    public final int elementBytes;

    private final Class<?> type;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final BiConsumer<Object, ByteBuffer> put;

    @SuppressWarnings("ImmutableEnumChecker")
    private final BiConsumer<Object, ByteBuffer> get;

    <A> ArrayBytes(Class<A> type, int elementBytes, BiConsumer<A, ByteBuffer> put, BiConsumer<A, ByteBuffer> get) {
        this.type = type;
        this.elementBytes = elementBytes;
        this.put = (array, bytes) -> put.accept(type.cast(array), bytes);
        this.get = (array, bytes) -> get.accept(type.cast(array), bytes);
    }

    public static boolean isPrimitiveArray(Object value) {
        return value.getClass().isArray() && value.getClass().componentType().isPrimitive();
    }

    public static ArrayBytes of(Object array) {
        for (ArrayBytes kind : ALL) {
            if (kind.type == array.getClass()) {
                return kind;
            }
        }
        throw new IllegalArgumentException(array.getClass() + " is no primitive array");
    }

    /** Returns the bytes of an array's elements, and throws if they pass the limit. */
    public static int size(Object array) {
        long bytes = (long) Array.getLength(array) * of(array).elementBytes;
        if (bytes > MAX_BYTES) {
            throw new GroupException("Elastic keeps arrays of up to 2 GiB, not " + shape(array) + "; keep several");
        }
        return (int) bytes;
    }

    /** Returns text such as {@code double[100]}. */
    public static String shape(Object array) {
        return array.getClass().componentType() + "[" + Array.getLength(array) + "]";
    }

    /** Writes an array's elements, and moves past them. */
    public static void put(Object array, ByteBuffer out) {
        of(array).put.accept(array, advance(out, size(array)));
    }

    /** Fills an array with the next elements, and moves past them. */
    public static void get(ByteBuffer in, Object array) {
        of(array).get.accept(array, advance(in, size(array)));
    }

    /** Writes an array's elements and then one byte for their kind, so that the bytes alone describe the array. */
    public static void putWithKind(Object array, ByteBuffer out) {
        put(array, out);
        out.put((byte) ALL.indexOf(of(array)));
    }

    /** Makes the array that {@link #putWithKind} wrote, from all that remains. */
    public static Object getWithKind(ByteBuffer in) {
        ArrayBytes kind = ALL.get(in.get(in.limit() - 1));
        Object array = Array.newInstance(kind.type.componentType(), (in.remaining() - 1) / kind.elementBytes);
        get(in, array);
        return array;
    }

    public static Object copyOf(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().componentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    /** Returns a buffer's next bytes, and moves past them. */
    static ByteBuffer advance(ByteBuffer buffer, int bytes) {
        ByteBuffer next = buffer.slice(buffer.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
        buffer.position(buffer.position() + bytes);
        return next;
    }

    private static void putBooleans(boolean[] values, ByteBuffer out) {
        for (boolean value : values) {
            out.put((byte) (value ? 1 : 0));
        }
    }

    private static void getBooleans(boolean[] values, ByteBuffer in) {
        for (int i = 0; i < values.length; i++) {
            values[i] = in.get() != 0;
        }
    }
}
