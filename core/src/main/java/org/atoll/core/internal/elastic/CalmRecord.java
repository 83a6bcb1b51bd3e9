package org.atoll.core.internal.elastic;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What an undisturbed job has done, as files in a folder. Its rank 0 writes them, and a disturbed job reads them. */
public final class CalmRecord {
    private static final String END = "end-";

    private final Path folder;

    /**
     * How a call ended.
     *
     * @param text what its action printed or, after the last call, what the task returned
     * @param state empty unless the call is a run of one step, for otherwise the digests tell enough
     */
    record End(long steps, String text, StateCopy state) {}

    public CalmRecord(Path folder) {
        this.folder = folder;
    }

    /** Returns the number of calls of {@code run} and {@code once}. */
    public long calls() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            long ends = files.filter(file -> file.getFileName().toString().startsWith(END))
                    .count();
            // The program's return has an end too.
            return Math.max(0, ends - 1);
        }
    }

    /** Notes a digest of each kept item after a step. A step that is repeated takes its old place. */
    void writeStep(Position position, long[] digests) throws IOException {
        try (RandomAccessFile file = steps(position, digests.length, "rw")) {
            for (long digest : digests) {
                file.writeLong(digest);
            }
        }
    }

    long[] readStep(Position position, int items) throws IOException {
        try (RandomAccessFile file = steps(position, items, "r")) {
            long[] digests = new long[items];
            for (int item = 0; item < items && file.getFilePointer() < file.length(); item++) {
                digests[item] = file.readLong();
            }
            return digests;
        }
    }

    void writeEnd(long call, End end) throws IOException {
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(folder.resolve(END + call))))) {
            byte[] text = end.text.getBytes(StandardCharsets.UTF_8);
            out.writeLong(end.steps);
            out.writeInt(text.length);
            out.write(text);
            end.state.writeOutline(out);
            for (StateCopy.Part part : end.state.parts()) {
                out.write(part.bytes());
            }
        }
    }

    /** Returns nothing if the calm job made no such call. */
    Optional<End> readEnd(long call) throws IOException {
        Path file = folder.resolve(END + call);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            End end = new End(
                    in.readLong(),
                    new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8),
                    StateCopy.readOutline(in));
            for (StateCopy.Part part : end.state.parts()) {
                in.readFully(part.bytes());
            }
            return Optional.of(end);
        }
    }

    private RandomAccessFile steps(Position position, int items, String mode) throws IOException {
        RandomAccessFile file =
                new RandomAccessFile(folder.resolve("steps-" + position.call()).toFile(), mode);
        file.seek(position.step() * items * Long.BYTES);
        return file;
    }
}
