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
import java.util.function.Consumer;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/** One array or object of a program's state, and its form as bytes. */
sealed interface KeptItem {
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
        private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

        static Elements of(Object array, int elementBytes, Consumer<ByteBuffer> writer, Consumer<ByteBuffer> reader) {
            int length = Array.getLength(array);
            String shape = array.getClass().getComponentType() + "[" + length + "]";
            if ((long) length * elementBytes > MAX_BYTES) {
                throw new GroupException("Elastic keeps arrays of up to 2 GiB, not " + shape + "; keep several");
            }
            List<NumberSpan> numbers = array instanceof double[] || array instanceof float[]
                    ? List.of(new NumberSpan(0, length, elementBytes, ByteOrder.LITTLE_ENDIAN))
                    : List.of();
            return new Elements(shape, SourceLine.ofCaller(), length * elementBytes, numbers, writer, reader);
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
