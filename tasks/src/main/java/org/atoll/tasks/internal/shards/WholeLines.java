package org.atoll.tasks.internal.shards;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.Store;

/**
 * The lines that start within a split of a plain file. The line that straddles the split's start belongs to the split
 * before, and the one that straddles its end is read to its line feed, so the splits of a file add up to the file.
 */
final class WholeLines extends InputStream {
    private final Split split;
    private final InputStream in;

    /** A line feed at this offset or later ends the split. */
    private final long lastOffset;

    private long offset;
    private boolean started;
    private boolean ended;

    WholeLines(Split split) throws IOException {
        this.split = split;
        lastOffset = split.start() + split.storedBytes() - 1;
        started = split.start() == 0;
        offset = started ? 0 : split.start() - 1;
        in = new BufferedInputStream(Store.of(split.file()).open(split.file(), offset));
    }

    /** Returns where in the file the first line starts, if nothing has been read. */
    long firstOffset() throws IOException {
        skipToFirstLine();
        return offset;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (!started) {
            skipToFirstLine();
        }
        if (ended) {
            return -1;
        }
        int count = in.read(bytes, from, length);
        if (count < 0) {
            return endOfFile();
        }
        for (long i = Math.max(0, lastOffset - offset); i < count; i++) {
            if (bytes[from + (int) i] == '\n') {
                ended = true;
                return (int) i + 1;
            }
        }
        offset += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void skipToFirstLine() throws IOException {
        while (!started && offset < lastOffset) {
            int next = in.read();
            if (next < 0) {
                endOfFile();
            }
            offset++;
            started = next == '\n';
        }
        ended = !started;
    }

    private int endOfFile() {
        if (offset <= lastOffset) {
            throw new BadInputException(split.file()
                    + " has become shorter since the job started. Leave the input as it is while a job runs.");
        }
        ended = true;
        return -1;
    }
}
