package org.atoll.core.internal.checkpoint;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UTFDataFormatException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a checkpoint: the eight bytes {@code ATOLLCKP}, a version, the identity as a count and pairs of
 * strings, the program's state, and the CRC-32C of all that. Numbers and strings are as {@link DataOutputStream} writes
 * them.
 */
public final class CheckpointFile {
    private static final long MAGIC = 0x41544f4c4c434b50L;
    private static final int VERSION = 1;
    private static final int SMALLEST_BYTES = Long.BYTES + 3 * Integer.BYTES;
    private static final int BUFFER_BYTES = 1 << 16;

    /** Writes a state. */
    @FunctionalInterface
    public interface Writer {
        void write(DataOutput out) throws IOException;
    }

    /** Reads a state. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(DataInput in) throws IOException, InterruptedException;
    }

    private CheckpointFile() {}

    public static void write(OutputStream file, Map<String, String> identity, Writer state) throws IOException {
        CRC32C checksum = new CRC32C();
        DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(new CheckedOutputStream(file, checksum), BUFFER_BYTES));
        out.writeLong(MAGIC);
        out.writeInt(VERSION);
        out.writeInt(identity.size());
        for (Map.Entry<String, String> fact : new TreeMap<>(identity).entrySet()) {
            out.writeUTF(fact.getKey());
            out.writeUTF(fact.getValue());
        }
        state.write(out);
        out.flush();
        new DataOutputStream(file).writeInt((int) checksum.getValue());
    }

    /** Reads a file of the given length to its end, and tells whether it is whole. */
    public static boolean isIntact(InputStream file, long length) throws IOException {
        if (length < SMALLEST_BYTES) {
            return false;
        }
        CRC32C checksum = new CRC32C();
        DataInputStream in = new DataInputStream(new CheckedInputStream(file, checksum));
        try {
            if (in.readLong() != MAGIC) {
                return false;
            }
            byte[] buffer = new byte[BUFFER_BYTES];
            for (long left = length - Long.BYTES - Integer.BYTES; left > 0; left -= BUFFER_BYTES) {
                in.readFully(buffer, 0, (int) Math.min(left, BUFFER_BYTES));
            }
            int expected = (int) checksum.getValue();
            return in.readInt() == expected;
        } catch (EOFException e) {
            return false;
        }
    }

    /**
     * Reads the state in an intact file.
     *
     * @param name how messages call the file
     * @throws RuntimeException from {@code refusal} if its version or identity is not this one
     */
    public static <T> T read(
            InputStream file,
            String name,
            Map<String, String> identity,
            Reader<T> state,
            BiFunction<String, @Nullable Throwable, RuntimeException> refusal)
            throws IOException, InterruptedException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(file, BUFFER_BYTES));
        try {
            checkHeader(in, name, identity, refusal);
            return state.read(in);
        } catch (EOFException | UTFDataFormatException e) {
            throw refusal.apply(
                    "The checkpoint " + name + " does not hold the state that this program expects."
                            + " Give --checkpoint another folder.",
                    e);
        }
    }

    /** Returns the identity in a file that may be damaged, or nothing if its header is not of this format. */
    public static Optional<Map<String, String>> identityIn(InputStream file) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(file, BUFFER_BYTES));
        try {
            return in.readLong() == MAGIC && in.readInt() == VERSION ? Optional.of(readIdentity(in)) : Optional.empty();
        } catch (EOFException | UTFDataFormatException e) {
            return Optional.empty();
        }
    }

    private static Map<String, String> readIdentity(DataInput in) throws IOException {
        Map<String, String> identity = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            identity.put(in.readUTF(), in.readUTF());
        }
        return identity;
    }

    private static void checkHeader(
            DataInputStream in,
            String name,
            Map<String, String> identity,
            BiFunction<String, @Nullable Throwable, RuntimeException> refusal)
            throws IOException {
        in.skipNBytes(Long.BYTES);
        int version = in.readInt();
        if (version != VERSION) {
            throw refusal.apply(
                    "The checkpoint " + name + " has format version " + version + ", and this Atoll reads version "
                            + VERSION + ". Use the Atoll that wrote it, or another folder.",
                    null);
        }
        Map<String, String> found = readIdentity(in);
        if (!found.equals(identity)) {
            throw refusal.apply(
                    "The checkpoint " + name + " is from another job: " + differences(found, identity)
                            + ". Run with the same data and options, or give --checkpoint another folder.",
                    null);
        }
    }

    private static String differences(Map<String, String> found, Map<String, String> wanted) {
        return Stream.concat(found.keySet().stream(), wanted.keySet().stream())
                .distinct()
                .sorted()
                .filter(key -> !Objects.equals(found.get(key), wanted.get(key)))
                .map(key -> key + " was " + found.getOrDefault(key, "not set") + " and is now "
                        + wanted.getOrDefault(key, "not set"))
                .collect(Collectors.joining("; "));
    }
}
