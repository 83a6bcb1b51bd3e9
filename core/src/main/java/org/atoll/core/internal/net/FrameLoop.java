package org.atoll.core.internal.net;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * One thread that serves any number of {@link FramedConnection}s, so that a driver's threads do not grow with its job.
 * It reads a little from each connection in turn, so a talkative peer delays no other's heartbeat for long.
 */
public final class FrameLoop implements Closeable {
    private static final Logger LOG = Logger.getLogger(FrameLoop.class.getName());
    private static final int BYTES_PER_TURN = 64 << 10;
    private static final long DEADLINE_CHECK_MILLIS = 200;

    /** The most time between two checks of a loop that runs. The rest of a longer gap is a pause of this process. */
    static final long MAX_CHECK_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(2 * DEADLINE_CHECK_MILLIS);

    private final Selector selector = Selector.open();
    private final ByteBuffer scratch = ByteBuffer.allocate(BYTES_PER_TURN);

    /** Connections that need a turn for a reason which the selector cannot see. */
    private final Set<FramedConnection> due = ConcurrentHashMap.newKeySet();

    private final Set<FramedConnection> connections = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** Starts the thread, which gets this name. */
    public FrameLoop(String name) throws IOException {
        Daemon.start(name, this::run);
    }

    /** Takes a channel over. Its receiver is made before any frame is read, and always hears of the end. */
    public synchronized void serve(
            PeerChannel channel, Function<FramedConnection, FramedConnection.Receiver> receivers) {
        try {
            if (closed) {
                throw new ClosedChannelException();
            }
            SelectionKey key = channel.socket().configureBlocking(false).register(selector, 0);
            FramedConnection connection = new FramedConnection(channel, key, this::wake, receivers);
            connections.add(connection);
            key.attach(connection);
            wake(connection);
        } catch (IOException e) {
            LOG.log(Level.FINE, "A connection ended before it was served", e);
            channel.close();
        }
    }

    /** Ends every connection, and then the thread. */
    @Override
    public synchronized void close() {
        closed = true;
        connections.forEach(FramedConnection::close);
        selector.wakeup();
    }

    private void wake(FramedConnection connection) {
        due.add(connection);
        selector.wakeup();
    }

    private synchronized boolean isOver() {
        return closed && connections.isEmpty();
    }

    private void run() {
        try (selector) {
            for (long checkedNanos = System.nanoTime(); !isOver(); ) {
                selector.select(DEADLINE_CHECK_MILLIS);
                selector.selectedKeys().stream()
                        .map(key -> (FramedConnection) key.attachment())
                        .filter(Objects::nonNull)
                        .forEach(due::add);
                selector.selectedKeys().clear();
                for (FramedConnection connection : List.copyOf(due)) {
                    due.remove(connection);
                    if (connections.contains(connection) && !connection.turn(scratch)) {
                        connections.remove(connection);
                    }
                }
                long gapNanos = System.nanoTime() - checkedNanos;
                if (gapNanos >= TimeUnit.MILLISECONDS.toNanos(DEADLINE_CHECK_MILLIS)) {
                    checkedNanos += gapNanos;
                    connections.forEach(each -> each.countDown(Math.min(gapNanos, MAX_CHECK_GAP_NANOS)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
