package org.atoll.core.internal.shared;

import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.IdentityHashMap;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.net.Quietly;
import org.atoll.core.internal.transport.Segment;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** The vectors that one task has allocated. Any thread may call it. */
public final class VectorAllocator {
    /** Shorter ones take no way in which a copy could be saved. */
    private static final int MIN_SHARED_BYTES = 32 << 10;

    /** Each holds a file descriptor. */
    private static final int MAX_SHARED_VECTORS = 1024;

    private static final Logger LOG = Logger.getLogger(VectorAllocator.class.getName());

    private final IdentityHashMap<Buffer, Vector> allocated = new IdentityHashMap<>();
    private int segments;

    /** The memory behind one buffer. */
    static final class Vector {
        final Region region;

        /** Null for memory that no other process can map. */
        final @Nullable Segment segment;

        /** Whether a peer may be reading it. A call that fails leaves this set. */
        volatile boolean lent;

        private Vector(ByteBuffer memory, @Nullable Segment segment) {
            region = new Region(memory);
            this.segment = segment;
        }
    }

    /** Returns a view of new memory, which is shared if it can be. */
    public synchronized <B extends Buffer> B allocate(int length, int elementBytes, Function<ByteBuffer, B> view) {
        int maxLength = Integer.MAX_VALUE / elementBytes;
        if (length < 0 || length > maxLength) {
            throw new IllegalArgumentException("Such a vector has 0 to " + maxLength + " elements, not " + length);
        }
        Vector vector = allocate(length * elementBytes);
        B buffer = view.apply(vector.region.memory.duplicate().order(ByteOrder.LITTLE_ENDIAN));
        allocated.put(buffer, vector);
        return buffer;
    }

    private Vector allocate(int bytes) {
        Segment segment = null;
        try {
            if (bytes >= MIN_SHARED_BYTES && segments < MAX_SHARED_VECTORS && Segment.hasRoomFor(bytes)) {
                segment = Segment.create(bytes);
                Vector vector = new Vector(segment.map(), segment);
                segments++;
                return vector;
            }
        } catch (IOException e) {
            Quietly.close(segment);
            LOG.log(Level.FINE, "No shared memory; the vector is this task's alone", e);
        }
        return new Vector(ByteBuffer.allocateDirect(bytes), null);
    }

    /**
     * Empties the vector's file, which takes its memory from every process that has it mapped. To unmap it instead
     * would turn a late use by the program into a crash. A vector that a peer may still be reading is left to the
     * collector.
     */
    public synchronized void free(Buffer buffer) {
        Vector vector = allocated.remove(buffer);
        if (vector == null) {
            throw new IllegalArgumentException(
                    "This buffer is freed already, or is not one that an allocate method of this Group returned");
        }
        buffer.limit(0);
        Segment segment = vector.segment;
        if (segment != null) {
            segments--;
            try (segment) {
                if (!vector.lent) {
                    segment.empty();
                }
            } catch (IOException e) {
                LOG.log(Level.FINE, "A vector's memory stays until it is collected", e);
            }
        }
    }

    /** Returns whether the values are in this vector. Any direct buffer that is no vector could be a view of it. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized boolean mayLieIn(Slice<?> values, Buffer vector) {
        return values.array() instanceof Buffer buffer
                && (buffer == vector || (buffer.isDirect() && !allocated.containsKey(buffer)));
    }

    /** Leaves every vector to the collector, since the program's other threads may still use them. */
    public synchronized void close() {
        allocated.values().forEach(vector -> Quietly.close(vector.segment));
        allocated.clear();
    }

    /** Returns the bytes of the values' whole buffer, if a socket can use them as they are. */
    public @Nullable ByteBuffer directMemory(Slice<?> values) {
        if (values.array() instanceof ByteBuffer bytes && bytes.isDirect()) {
            return bytes.duplicate();
        }
        Vector vector = find(values);
        return vector == null ? null : vector.region.memory.duplicate();
    }

    @Nullable
    Vector find(Slice<?> values) {
        if (!(values.array() instanceof Buffer buffer)) {
            return null;
        }
        synchronized (this) {
            return allocated.get(buffer);
        }
    }
}
