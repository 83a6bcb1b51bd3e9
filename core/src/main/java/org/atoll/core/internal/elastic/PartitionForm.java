package org.atoll.core.internal.elastic;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.atoll.core.internal.partitions.ArrayBytes;
import org.atoll.core.internal.partitions.Scratch;
import org.atoll.operators.GroupException;
import org.atoll.operators.Partitions;

/** How a partition's value becomes the bytes of a copy, and back. */
sealed interface PartitionForm<T> {
    ByteBuffer write(T value, Scratch scratch) throws IOException;

    T read(byte[] copy) throws IOException;

    /** Returns the value as an item of its own, for a comparison that allows for rounding. */
    KeptItem asItem(T value);

    /** Returns a copy's bytes as that item would have them. */
    byte[] itemBytes(byte[] copy);

    /** Primitive arrays, of any kind and length. */
    record OfArrays<T>(String line) implements PartitionForm<T> {
        @Override
        public ByteBuffer write(T value, Scratch scratch) {
            if (!ArrayBytes.isPrimitiveArray(value)) {
                throw new GroupException("A partition made at " + line + " is a "
                        + value.getClass().getSimpleName() + ", which is no primitive array. Give partitions() a"
                        + " writer and a reader for it");
            }
            ByteBuffer out = scratch.of(ArrayBytes.size(value) + 1);
            ArrayBytes.putWithKind(value, out);
            return out.flip();
        }

        @Override
        @SuppressWarnings("unchecked") // It has the kind of the array that was written.
        public T read(byte[] copy) {
            return (T) ArrayBytes.getWithKind(ByteBuffer.wrap(copy));
        }

        @Override
        public KeptItem asItem(T value) {
            return KeptItem.Elements.of(value, line);
        }

        @Override
        public byte[] itemBytes(byte[] copy) {
            return Arrays.copyOf(copy, copy.length - 1);
        }
    }

    /** Objects, as the program writes them. */
    record OfObjects<T>(String line, Partitions.Writer<T> writer, Partitions.Reader<T> reader)
            implements PartitionForm<T> {
        @Override
        public ByteBuffer write(T value, Scratch scratch) throws IOException {
            return ByteBuffer.wrap(asItem(value).copy(null));
        }

        @Override
        public T read(byte[] copy) throws IOException {
            ByteArrayInputStream in = new ByteArrayInputStream(copy);
            String culprit = "The reader of the partitions made at " + line;
            try {
                T value = reader.read(new DataInputStream(in));
                if (in.available() > 0) {
                    throw new GroupException(culprit + " left " + in.available() + " of the " + copy.length
                            + " bytes that its writer wrote");
                }
                return value;
            } catch (EOFException e) {
                throw new GroupException(culprit + " read more than its writer wrote", e);
            }
        }

        @Override
        public KeptItem asItem(T value) {
            return new KeptItem.Written(line, out -> writer.write(value, out), in -> {});
        }

        @Override
        public byte[] itemBytes(byte[] copy) {
            return copy;
        }
    }
}
