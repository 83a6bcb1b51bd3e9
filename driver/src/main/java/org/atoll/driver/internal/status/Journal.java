package org.atoll.driver.internal.status;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.atoll.driver.JobEvent;
import org.atoll.tasks.internal.control.Json;

/**
 * A driver's events, kept in a file so that a slow or absent follower costs no memory, holds nobody up and misses
 * nothing. Each is a line of JSON, and a position is a line's offset. Safe for many threads.
 */
final class Journal implements Closeable {
    /** A read returns about this much, or one longer line. */
    private static final int BATCH_BYTES = 128 << 10;

    /** Tells this journal from that of the job's previous driver. Never 0. */
    private final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    private final Path path;
    /** Not a channel, which one reader's interrupt would close for everybody. */
    private final RandomAccessFile file;
    /** Always the end of a whole line, even after a failed write. */
    private long end;

    private boolean sealed;

    Journal(Path path) throws IOException {
        this.path = path;
        file = new RandomAccessFile(path.toFile(), "rw");
        file.setLength(0);
    }

    long id() {
        return id;
    }

    /** Adds an event, unless the journal is sealed. */
    void append(JobEvent event) throws IOException {
        byte[] line = (Json.write(event) + "\n").getBytes(StandardCharsets.UTF_8);
        synchronized (this) {
            if (!sealed) {
                file.seek(end);
                file.write(line);
                end += line.length;
                notifyAll();
            }
        }
    }

    /** Says that no event will follow. */
    synchronized void seal() {
        sealed = true;
        notifyAll();
    }

    synchronized boolean endsAt(long position) {
        return sealed && position >= end;
    }

    /** Returns whole lines from the position on; none if the time runs out or the journal ends there. */
    synchronized Reply.Events read(long position, Duration timeout) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (position >= end && !sealed && deadlineNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
        for (long size = BATCH_BYTES; position < end; size *= 2) {
            byte[] bytes = new byte[Math.toIntExact(Math.min(size, end - position))];
            file.seek(position);
            file.readFully(bytes);
            for (int length = bytes.length; length > 0; length--) {
                if (bytes[length - 1] == '\n') {
                    return new Reply.Events(
                            id, position + length, new String(bytes, 0, length, StandardCharsets.UTF_8));
                }
            }
        }
        return new Reply.Events(id, position, "");
    }

    /** Deletes the file: what is worth keeping is in the client's {@code events.jsonl}. */
    @Override
    public synchronized void close() throws IOException {
        seal();
        file.close();
        Files.deleteIfExists(path);
    }
}
