package org.atoll.driver.internal.monitoring.rpc;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.events.LoggedEvent;

/**
 * A driver's events, kept on disk so that a slow or absent follower costs no memory, holds nobody up and misses
 * nothing. Each is a line of JSON, and a position is a line's offset. The lines are kept in segments, and one is
 * deleted when a follower has read a whole segment beyond it, which is more than a broken connection can lose. Safe for
 * many threads.
 */
final class Journal implements Closeable {
    /** A read returns about this much, or one longer line. */
    private static final int BATCH_BYTES = 128 << 10;

    private static final long SEGMENT_BYTES = 32 << 20;

    /** Tells this journal from that of the job's previous driver. Never 0. */
    private final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    private final Path path;
    private final long segmentBytes;
    /** By their first positions. Not channels, which one reader's interrupt would close for everybody. */
    private final NavigableMap<Long, RandomAccessFile> segments = new TreeMap<>();
    /** Always the end of a whole line, even after a failed write. */
    private long end;

    private boolean sealed;

    Journal(Path path) throws IOException {
        this(path, SEGMENT_BYTES);
    }

    Journal(Path path, long segmentBytes) throws IOException {
        this.path = path.toAbsolutePath();
        this.segmentBytes = segmentBytes;
        startSegment();
    }

    long id() {
        return id;
    }

    /** Adds an event, unless the journal is sealed. */
    void append(LoggedEvent event) throws IOException {
        byte[] line = (Json.write(event) + "\n").getBytes(StandardCharsets.UTF_8);
        synchronized (this) {
            if (!sealed) {
                write(line);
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
        while (segments.size() > 1 && segments.higherKey(segments.firstKey()) <= position - segmentBytes) {
            deleteOldest();
        }
        if (segments.isEmpty()) {
            throw new IOException("The journal is closed");
        }
        return position < end ? lines(Math.max(position, segments.firstKey())) : new Reply.Events(id, position, "");
    }

    private Reply.Events lines(long position) throws IOException {
        long start = segments.floorKey(position);
        long limit = Objects.requireNonNullElse(segments.higherKey(position), end);
        RandomAccessFile file = Objects.requireNonNull(segments.get(start));
        for (long size = BATCH_BYTES; ; size *= 2) {
            byte[] bytes = new byte[Math.toIntExact(Math.min(size, limit - position))];
            file.seek(position - start);
            file.readFully(bytes);
            for (int length = bytes.length; length > 0; length--) {
                if (bytes[length - 1] == '\n') {
                    return new Reply.Events(
                            id, position + length, new String(bytes, 0, length, StandardCharsets.UTF_8));
                }
            }
        }
    }

    /** Deletes the files: what is worth keeping is in the client's {@code events.jsonl}. */
    @Override
    public synchronized void close() throws IOException {
        seal();
        while (!segments.isEmpty()) {
            deleteOldest();
        }
    }

    private void write(byte[] line) throws IOException {
        try {
            if (end - segments.lastKey() >= segmentBytes) {
                startSegment();
            }
            RandomAccessFile file = segments.lastEntry().getValue();
            file.seek(end - segments.lastKey());
            file.write(line);
        } catch (IOException e) {
            throw new IOException(path + ": " + e.getMessage(), e);
        }
    }

    private void startSegment() throws IOException {
        RandomAccessFile file = new RandomAccessFile(pathOf(end).toFile(), "rw");
        segments.put(end, file);
        file.setLength(0);
    }

    private void deleteOldest() throws IOException {
        Map.Entry<Long, RandomAccessFile> oldest = segments.pollFirstEntry();
        oldest.getValue().close();
        Files.deleteIfExists(pathOf(oldest.getKey()));
    }

    private Path pathOf(long start) {
        return start == 0 ? path : path.resolveSibling(path.getFileName() + "." + start);
    }
}
