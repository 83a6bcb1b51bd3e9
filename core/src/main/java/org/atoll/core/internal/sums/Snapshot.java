package org.atoll.core.internal.sums;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.StreamCorruptedException;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/** Sums as a stream holds them: their shape, their reductions, each sum, and a checksum of all that. */
@SuppressWarnings("ArrayRecordComponent") // Snapshots are never compared.
public record Snapshot(Shape shape, long[] reductions, Accumulator sums) {
    private static final int FIRST_CAPACITY = 1024;

    public void write(ObjectOutputStream stream) throws IOException {
        CRC32C checksum = new CRC32C();
        DataOutputStream out = new DataOutputStream(new CheckedOutputStream(stream, checksum));
        out.writeInt(shape.length());
        out.writeDouble(shape.bound());
        out.writeLong(shape.terms());
        out.writeByte(reductions.length);
        for (long reduction : reductions) {
            out.writeLong(reduction);
        }
        for (int i = 0; i < shape.length(); i++) {
            sums.write(i, out);
        }
        stream.writeLong(checksum.getValue());
    }

    public static Snapshot read(ObjectInputStream stream) throws IOException {
        CRC32C checksum = new CRC32C();
        Snapshot snapshot;
        try {
            snapshot = readUnchecked(new DataInputStream(new CheckedInputStream(stream, checksum)));
        } catch (IllegalArgumentException | EOFException | StreamCorruptedException e) {
            throw new InvalidObjectException("The serialized Sums are damaged: " + e);
        }
        if (stream.readLong() != checksum.getValue()) {
            throw new InvalidObjectException("The serialized Sums are damaged: their checksum differs");
        }
        return snapshot;
    }

    /** Memory grows with the sums that the stream really holds, and not with the length that it declares. */
    private static Snapshot readUnchecked(DataInputStream in) throws IOException {
        int length = in.readInt();
        double bound = in.readDouble();
        long terms = in.readLong();
        boolean hasBound = bound != Double.POSITIVE_INFINITY || terms != 0;
        Shape shape = hasBound ? Shape.bounded(length, bound, terms) : Shape.unbounded(length);
        long[] reductions = new long[in.readUnsignedByte()];
        for (int i = 0; i < reductions.length; i++) {
            reductions[i] = in.readLong();
        }
        int capacity = Math.min(length, FIRST_CAPACITY);
        Accumulator sums = shape.accumulator(capacity);
        for (int i = 0; i < length; i++) {
            if (i == capacity) {
                capacity = Math.min(length, 2 * capacity);
                sums = sums.grown(i, capacity);
            }
            sums.merge(i, in);
        }
        return new Snapshot(shape, reductions, sums);
    }
}
