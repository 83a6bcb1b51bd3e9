package org.atoll.trainer.passes;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects values and then copies them, once, into a message of exactly their size. {@link Decoder} reads it. */
public final class Encoder {
    private final List<Consumer<ByteBuffer>> parts = new ArrayList<>();
    private final boolean outOfBand;
    private final List<double[]> vectors = new ArrayList<>();
    private @Nullable Columns columns;
    private int size;

    public Encoder() {
        this(false);
    }

    private Encoder(boolean outOfBand) {
        this.outOfBand = outOfBand;
    }

    /** Returns one that keeps columns and vectors out of the message, for {@link #toParts}. */
    static Encoder outOfBand() {
        return new Encoder(true);
    }

    public Encoder putInt(int value) {
        return add(Integer.BYTES, buffer -> buffer.putInt(value));
    }

    public Encoder putLong(long value) {
        return add(Long.BYTES, buffer -> buffer.putLong(value));
    }

    public Encoder putDouble(double value) {
        return add(Double.BYTES, buffer -> buffer.putDouble(value));
    }

    public Encoder putBoolean(boolean value) {
        return putInt(value ? 1 : 0);
    }

    public Encoder putString(String value) {
        return putBytes(value.getBytes(StandardCharsets.UTF_8));
    }

    public Encoder putBytes(byte[] bytes) {
        return putInt(bytes.length).add(bytes.length, buffer -> buffer.put(bytes));
    }

    public Encoder putShorts(short[] values) {
        return putInt(values.length)
                .add(
                        (long) Short.BYTES * values.length,
                        buffer -> buffer.asShortBuffer().put(values));
    }

    public Encoder putLongs(long[] values) {
        return putInt(values.length)
                .add(
                        (long) Long.BYTES * values.length,
                        buffer -> buffer.asLongBuffer().put(values));
    }

    public Encoder putDoubles(double[] values) {
        return putInt(values.length)
                .add(
                        (long) Double.BYTES * values.length,
                        buffer -> buffer.asDoubleBuffer().put(values));
    }

    /** Puts doubles of which there is one for each feature. */
    Encoder putVector(double[] vector) {
        if (!outOfBand) {
            return putDoubles(vector);
        }
        vectors.add(vector);
        return this;
    }

    Encoder putColumns(Columns value) {
        if (outOfBand) {
            columns = value;
        } else {
            value.writeTo(this);
        }
        return this;
    }

    QueryParts toParts() {
        return new QueryParts(toBytes(), columns, List.copyOf(vectors));
    }

    public byte[] toBytes() {
        ByteBuffer message = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        parts.forEach(part -> part.accept(message));
        return message.array();
    }

    private Encoder add(long bytes, Consumer<ByteBuffer> part) {
        int offset = size;
        size = Math.toIntExact(offset + bytes);
        parts.add(message -> part.accept(message.position(offset)));
        return this;
    }
}
