package org.atoll.trainer.passes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.atoll.core.internal.json.Json;

/**
 * The form in which records pass between the processes of one job. A message is the record's JSON, and then the
 * elements of each of its arrays, which may be far too many for text. Nothing is stored in this form.
 */
public final class Wire {
    // What the JSON has in place of an array that follows it, and of a part that the caller sends by other means.
    private static final String FOLLOWS = "follows";
    private static final String APART = "apart";

    private static final Map<Class<?>, Integer> ELEMENT_BYTES = Map.of(
            byte[].class, Byte.BYTES,
            short[].class, Short.BYTES,
            int[].class, Integer.BYTES,
            long[].class, Long.BYTES,
            double[].class, Double.BYTES);

    private Wire() {}

    /** Returns a record that has no arrays as the value of a parameter. */
    public static String toText(Record value) {
        return Json.write(value);
    }

    public static <T> T fromText(String text, Class<T> type) {
        return Json.read(text, type);
    }

    public static byte[] encode(Object message) {
        return encode(message, part -> false);
    }

    public static <T> T decode(byte[] bytes, Class<T> type) {
        return decode(bytes, type, part -> {
            throw new IllegalStateException("The message came without its " + part.getSimpleName());
        });
    }

    /** Offers each part to the caller, in order, and leaves out the arrays and records that it takes. */
    static byte[] encode(Object message, Predicate<Object> takes) {
        List<Object> arrays = new ArrayList<>();
        try {
            byte[] text = Json.bytes(message, part -> {
                if (takes.test(part)) {
                    return APART;
                } else if (part.getClass().isArray()) {
                    arrays.add(part);
                    return FOLLOWS;
                }
                return part;
            });
            arrays.add(0, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        long size = 0;
        for (Object array : arrays) {
            size += Integer.BYTES + (long) Array.getLength(array) * elementBytes(array.getClass());
        }
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(size)).order(ByteOrder.LITTLE_ENDIAN);
        for (Object array : arrays) {
            put(array, out);
        }
        return out.array();
    }

    /** Asks for the parts that were left out, by their types and in the same order. */
    static <T> T decode(byte[] bytes, Class<T> type, Function<Class<?>, Object> taken) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        try {
            byte[] text = (byte[]) get(byte[].class, in);
            return Json.parse(text, type, (standIn, part) -> standIn.equals(APART) ? taken.apply(part) : get(part, in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void put(Object array, ByteBuffer out) {
        int length = Array.getLength(array);
        ByteBuffer elements = advance(out.putInt(length), length * elementBytes(array.getClass()));
        if (array instanceof byte[] bytes) {
            elements.put(bytes);
        } else if (array instanceof short[] shorts) {
            elements.asShortBuffer().put(shorts);
        } else if (array instanceof int[] ints) {
            elements.asIntBuffer().put(ints);
        } else if (array instanceof long[] longs) {
            elements.asLongBuffer().put(longs);
        } else {
            elements.asDoubleBuffer().put((double[]) array);
        }
    }

    private static Object get(Class<?> type, ByteBuffer in) {
        int length = in.getInt();
        // Slicing checks the declared length against the bytes that are there, before anything is allocated.
        ByteBuffer elements = advance(in, Math.multiplyExact(length, elementBytes(type)));
        Object array = Array.newInstance(type.componentType(), length);
        if (array instanceof byte[] bytes) {
            elements.get(bytes);
        } else if (array instanceof short[] shorts) {
            elements.asShortBuffer().get(shorts);
        } else if (array instanceof int[] ints) {
            elements.asIntBuffer().get(ints);
        } else if (array instanceof long[] longs) {
            elements.asLongBuffer().get(longs);
        } else {
            elements.asDoubleBuffer().get((double[]) array);
        }
        return array;
    }

    /** Returns a buffer's next bytes, and moves past them. */
    private static ByteBuffer advance(ByteBuffer buffer, int bytes) {
        ByteBuffer next = buffer.slice(buffer.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
        buffer.position(buffer.position() + bytes);
        return next;
    }

    private static int elementBytes(Class<?> arrayType) {
        return Objects.requireNonNull(ELEMENT_BYTES.get(arrayType), arrayType.getName());
    }
}
