package org.atoll.core.internal.elastic;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.partitions.ArrayBytes;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/** One array, object or set of partitions in a program's state, and its form as bytes. */
sealed interface KeptItem permits KeptItem.Elements, KeptItem.Written, KeptPartitions {
    /** Returns the same text on all members, such as {@code double[100]}. */
    String shape();

    /** Returns the present value, in the spare array if that is given and can be used. */
    byte[] copy(byte @Nullable [] spare) throws IOException;

    void restore(byte[] bytes) throws IOException;

    /** Returns where the floating-point numbers are in the bytes of the present value, in order. */
    List<NumberSpan> numbers() throws IOException;

    /** Names the item and the line that kept it. */
    String describe();

    /** An array, as its elements in little-endian order. */
    record Elements(
            String shape,
            String line,
            int byteCount,
            List<NumberSpan> numbers,
            Consumer<ByteBuffer> writer,
            Consumer<ByteBuffer> reader)
            implements KeptItem {
        static Elements of(Object array, String line) {
            int width = ArrayBytes.of(array).elementBytes;
            List<NumberSpan> numbers = array instanceof double[] || array instanceof float[]
                    ? List.of(new NumberSpan(0, Array.getLength(array), width, ByteOrder.LITTLE_ENDIAN))
                    : List.of();
            return new Elements(
                    ArrayBytes.shape(array),
                    line,
                    ArrayBytes.size(array),
                    numbers,
                    out -> ArrayBytes.put(array, out),
                    in -> ArrayBytes.get(in, array));
        }

        /** The program may swap rows or replace them, but each place keeps the length that it had. */
        static Elements ofRows(double[][] rows, String line) {
            int[] lengths = lengths(rows);
            long total = IntStream.of(lengths).asLongStream().sum();
            String shape = "double[" + rows.length + "][] of " + total + " numbers";
            if (total * Double.BYTES > ArrayBytes.MAX_BYTES) {
                throw new GroupException("Elastic keeps arrays of up to 2 GiB, not " + shape + "; keep several");
            }
            Supplier<Stream<double[]>> checked = () -> {
                if (!Arrays.equals(lengths, lengths(rows)) || hasSharedRow(rows)) {
                    throw new GroupException("A row of the " + shape + " kept at " + line + " has changed its length,"
                            + " or is the same array as another row. Keep such a matrix with a writer and a reader");
                }
                return Stream.of(rows);
            };
            return new Elements(
                    shape,
                    line,
                    (int) total * Double.BYTES,
                    List.of(new NumberSpan(0, (int) total, Double.BYTES, ByteOrder.LITTLE_ENDIAN)),
                    out -> checked.get().forEach(row -> ArrayBytes.put(row, out)),
                    in -> checked.get().forEach(row -> ArrayBytes.get(in, row)));
        }

        /** Empty rows may be one array, since nothing can be written to it. */
        private static boolean hasSharedRow(double[][] rows) {
            List<double[]> filled =
                    Stream.of(rows).filter(row -> row.length > 0).toList();
            return Set.copyOf(filled).size() < filled.size();
        }

        private static int[] lengths(double[][] rows) {
            return Stream.of(rows)
                    .mapToInt(row -> Objects.requireNonNull(row, "A kept matrix must have all its rows").length)
                    .toArray();
        }

        @Override
        public String describe() {
            return "the " + shape + " kept at " + line;
        }

        @Override
        public byte[] copy(byte @Nullable [] spare) {
            byte[] bytes = spare != null ? spare : new byte[byteCount];
            writer.accept(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
            return bytes;
        }

        @Override
        public void restore(byte[] bytes) {
            reader.accept(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
        }
    }

    /** An object, as the program writes it. */
    record Written(String line, Elastic.Writer writer, Elastic.Reader reader) implements KeptItem {
        @Override
        public String describe() {
            return "the object kept at " + line;
        }

        @Override
        public List<NumberSpan> numbers() throws IOException {
            return NumberSpan.writtenBy(writer);
        }

        @Override
        public String shape() {
            return "an object";
        }

        @Override
        public byte[] copy(byte @Nullable [] spare) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(spare == null ? 0 : spare.length);
            writer.write(new DataOutputStream(bytes));
            return bytes.toByteArray();
        }

        /** The bytes may change on the way back, as a hash table's capacity does, but not a second time. */
        @Override
        public void restore(byte[] bytes) throws IOException {
            read(bytes);
            byte[] afterOne = copy(bytes);
            if (!Arrays.equals(afterOne, bytes)) {
                read(bytes);
                if (!Arrays.equals(afterOne, copy(bytes))) {
                    throw new GroupException("The reader of " + describe() + " adds to what is there. It must replace"
                            + " the object's contents, so clear a list or a map before it is filled.");
                }
            }
        }

        private void read(byte[] bytes) throws IOException {
            ByteArrayInputStream in = new ByteArrayInputStream(bytes);
            try {
                reader.read(new DataInputStream(in));
            } catch (EOFException e) {
                throw new GroupException("The reader of " + describe() + " read more than its writer wrote", e);
            }
            if (in.available() > 0) {
                throw new GroupException("The reader of " + describe() + " left " + in.available() + " of the "
                        + bytes.length + " bytes that its writer wrote");
            }
        }
    }
}
