package org.atoll.trainer.passes;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Reads the values of an {@link Encoder}'s message, in the order in which they were put. */
public final class Decoder {
    private final ByteBuffer message;

    /** Null if the message holds its columns and vectors. */
    private final @Nullable QueryParts outOfBand;

    private int vectorsRead;

    public Decoder(byte[] bytes) {
        this(bytes, null);
    }

    Decoder(QueryParts parts) {
        this(parts.header(), parts);
    }

    private Decoder(byte[] bytes, @Nullable QueryParts outOfBand) {
        message = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        this.outOfBand = outOfBand;
    }

    public int getInt() {
        return message.getInt();
    }

    public long getLong() {
        return message.getLong();
    }

    public double getDouble() {
        return message.getDouble();
    }

    public boolean getBoolean() {
        return getInt() != 0;
    }

    public String getString() {
        return StandardCharsets.UTF_8.decode(elements(Byte.BYTES)).toString();
    }

    public byte[] getBytes() {
        ByteBuffer elements = elements(Byte.BYTES);
        byte[] values = new byte[elements.remaining()];
        elements.get(values);
        return values;
    }

    public short[] getShorts() {
        ByteBuffer elements = elements(Short.BYTES);
        short[] values = new short[elements.remaining() / Short.BYTES];
        elements.asShortBuffer().get(values);
        return values;
    }

    public long[] getLongs() {
        ByteBuffer elements = elements(Long.BYTES);
        long[] values = new long[elements.remaining() / Long.BYTES];
        elements.asLongBuffer().get(values);
        return values;
    }

    public double[] getDoubles() {
        ByteBuffer elements = elements(Double.BYTES);
        double[] values = new double[elements.remaining() / Double.BYTES];
        elements.asDoubleBuffer().get(values);
        return values;
    }

    double[] getVector() {
        if (outOfBand == null) {
            return getDoubles();
        }
        if (vectorsRead == outOfBand.vectors().size()) {
            throw new IllegalStateException("The query came with too few vectors: " + vectorsRead);
        }
        return outOfBand.vectors().get(vectorsRead++);
    }

    Columns getColumns() {
        Columns columns = outOfBand == null ? Columns.readFrom(this) : outOfBand.columns();
        if (columns == null) {
            throw new IllegalStateException("The query came without its columns");
        }
        return columns;
    }

    /** Slicing checks the declared count against the bytes that are there, before anything is allocated. */
    private ByteBuffer elements(int bytesEach) {
        int bytes = Math.multiplyExact(getInt(), bytesEach);
        ByteBuffer elements = message.slice(message.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
        message.position(message.position() + bytes);
        return elements;
    }
}
