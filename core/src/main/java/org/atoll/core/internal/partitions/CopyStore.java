package org.atoll.core.internal.partitions;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.atoll.core.internal.net.Quietly;
import org.jspecify.annotations.Nullable;

/**
 * The copies that one member holds. They are in a temporary file, so that the heap is left to the partitions
 * themselves. The file has no name, and so ends with its process. Its room is used again, which keeps it in the page
 * cache. For one thread, except {@link #close}.
 */
public final class CopyStore implements Closeable {
    /** The JDK passes a heap buffer through direct memory of its whole size, and keeps that. */
    private static final int PIECE_BYTES = 256 << 10;

    private final Map<CopyId, Long> offsets = new HashMap<>();

    /** Free places by their size, which is a power of two. The part of a place that is never written takes no disk. */
    private final Map<Long, Deque<Long>> free = new HashMap<>();

    private long end;
    private @Nullable FileChannel file;
    private boolean closed;

    public boolean holds(CopyId id) {
        return offsets.containsKey(id);
    }

    public void put(CopyId id, ByteBuffer contents) throws IOException {
        if (holds(id)) {
            return;
        }
        long offset = allocate(placeBytes(id));
        try {
            for (int done = 0; done < id.bytes(); ) {
                done += file().write(piece(contents, done, id), offset + done);
            }
        } catch (ClosedChannelException e) {
            throw e;
        } catch (IOException e) {
            throw new IOException(
                    "Cannot write the copies of partitions to " + System.getProperty("java.io.tmpdir") + " ("
                            + e.getMessage() + "). Make room there, or set java.io.tmpdir with --jvm-option",
                    e);
        }
        offsets.put(id, offset);
    }

    /** Fills the start of a buffer with a copy, and returns that part. */
    public ByteBuffer get(CopyId id, ByteBuffer room) throws IOException {
        long offset = Objects.requireNonNull(offsets.get(id));
        ByteBuffer contents = room.clear().limit(id.bytes());
        for (int done = 0; done < id.bytes(); ) {
            int read = file().read(piece(contents, done, id), offset + done);
            if (read < 0) {
                throw new EOFException("The file of partitions' copies has been cut short");
            }
            done += read;
        }
        return contents;
    }

    /** Returns a copy in an array of its own, and checks it against its id. */
    public byte[] get(CopyId id) throws IOException {
        byte[] contents = new byte[id.bytes()];
        if (!CopyId.of(id.item(), id.number(), get(id, ByteBuffer.wrap(contents)))
                .equals(id)) {
            throw new IOException("The copy of partition " + id.number() + " has been damaged");
        }
        return contents;
    }

    /** Drops every other copy. */
    public void retain(Set<CopyId> needed) {
        offsets.forEach((id, offset) -> {
            if (!needed.contains(id)) {
                free.computeIfAbsent(placeBytes(id), size -> new ArrayDeque<>()).push(offset);
            }
        });
        offsets.keySet().retainAll(needed);
    }

    @Override
    public synchronized void close() {
        closed = true;
        Quietly.close(file);
    }

    private long allocate(long bytes) {
        Deque<Long> places = free.get(bytes);
        if (places != null && !places.isEmpty()) {
            return places.pop();
        }
        end += bytes;
        return end - bytes;
    }

    private synchronized FileChannel file() throws IOException {
        if (closed) {
            throw new ClosedChannelException();
        } else if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("atoll-partitions-", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    private static ByteBuffer piece(ByteBuffer contents, int from, CopyId id) {
        return contents.slice(contents.position() + from, Math.min(PIECE_BYTES, id.bytes() - from));
    }

    private static long placeBytes(CopyId id) {
        return Long.highestOneBit(2L * Math.max(1, id.bytes()) - 1);
    }
}
