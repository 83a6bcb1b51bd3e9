package org.atoll.core.internal.net;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * {@linkplain Framing Frames} over a channel that a {@link FrameLoop} serves. Sending never blocks, since the peer may
 * be a stopped process. Safe for many threads.
 */
public final class FramedConnection implements Closeable {
    private static final Logger LOG = Logger.getLogger(FramedConnection.class.getName());

    /** A peer that leaves this many frames unread is as good as dead. */
    private static final int MAX_UNSENT_FRAMES = 1 << 16;

    /** The JDK copies all that it is asked to write, however little the socket takes. */
    private static final int MAX_WRITE_BYTES = 128 << 10;

    /** Hears what arrives, on the loop's thread. To block there holds back all of the loop's peers. */
    public interface Receiver {
        /** An exception ends the connection. */
        void received(byte[] frame) throws IOException, InterruptedException;

        /** The last call. */
        void closed();
    }

    private record Unsent(ByteBuffer length, ByteBuffer frame) {}

    private final PeerChannel channel;
    private final SelectionKey key;
    private final Consumer<FramedConnection> wake;
    private final Framing.Decoder decoder = new Framing.Decoder();
    private final Deque<Unsent> unsent = new ArrayDeque<>();
    private final Receiver receiver;

    /** Whether anything waits for room in the socket. */
    private boolean congested;

    private boolean writable = true;

    /** The time until the connection is ended. */
    private final AtomicLong remainingNanos = new AtomicLong(Long.MAX_VALUE);

    FramedConnection(
            PeerChannel channel,
            SelectionKey key,
            Consumer<FramedConnection> wake,
            Function<FramedConnection, Receiver> receivers) {
        this.channel = channel;
        this.key = key;
        this.wake = wake;
        receiver = receivers.apply(this);
    }

    /** Returns whether the frame was taken. After one that was not, none is, so the peer never sees a gap. */
    public synchronized boolean send(byte[] frame) {
        if (unsent.size() >= MAX_UNSENT_FRAMES || frame.length > Framing.MAX_FRAME_BYTES) {
            LOG.warning("A connection ends, since a frame is too large or its peer has stopped reading");
            close();
        }
        if (!writable) {
            return false;
        }
        unsent.add(new Unsent(ByteBuffer.allocate(Integer.BYTES).putInt(0, frame.length), ByteBuffer.wrap(frame)));
        if (!congested) {
            write();
            if (congested) {
                wake.accept(this);
            }
        }
        return writable;
    }

    /** Waits until the socket has taken all that was sent, up to a value of {@link System#nanoTime()}. */
    public synchronized void awaitSent(long limitNanos) throws InterruptedException {
        while (congested && limitNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, limitNanos - System.nanoTime());
        }
    }

    /**
     * Ends the connection after about this time, in place of any earlier limit. A pause of this process does not count,
     * since the peer could not be heard in it.
     */
    public void closeAfter(Duration time) {
        // The first count includes time from before this call.
        remainingNanos.set(time.toNanos() + FrameLoop.MAX_CHECK_GAP_NANOS);
    }

    /** Lifts the limit of {@link #closeAfter}. */
    public void keepOpen() {
        remainingNanos.set(Long.MAX_VALUE);
    }

    @Override
    public synchronized void close() {
        stopWriting();
        channel.close();
        wake.accept(this);
    }

    void countDown(long nanos) {
        if (remainingNanos.addAndGet(-nanos) < 0) {
            close();
        }
    }

    /** Writes what it can, and reads once. Returns false if the connection has ended. */
    boolean turn(ByteBuffer scratch) {
        try {
            synchronized (this) {
                if (congested) {
                    write();
                }
                key.interestOps(SelectionKey.OP_READ | (congested ? SelectionKey.OP_WRITE : 0));
            }
            if (channel.read(scratch.clear()) < 0) {
                throw new EOFException("The peer hung up");
            }
            scratch.flip();
            for (byte[] frame = decoder.next(scratch); frame != null; frame = decoder.next(scratch)) {
                receiver.received(frame);
            }
            if (channel.hasBufferedInput()) {
                wake.accept(this);
            }
            return true;
        } catch (IOException | InterruptedException | RuntimeException e) {
            boolean routine = e instanceof EOFException
                    || e instanceof SocketException
                    || e instanceof ClosedChannelException
                    || e instanceof CancelledKeyException;
            LOG.log(routine ? Level.FINE : Level.WARNING, "A connection ended", e);
            close();
            receiver.closed();
            return false;
        }
    }

    private void write() {
        try {
            while (!unsent.isEmpty() && writeSome(unsent.getFirst())) {
                if (!unsent.getFirst().frame.hasRemaining()) {
                    unsent.removeFirst();
                }
            }
            congested = !unsent.isEmpty() || !channel.flush();
            notifyAll();
        } catch (IOException e) {
            // The loop reads on to the end of what the peer sent, and then reports the loss.
            LOG.log(Level.FINE, "Cannot write to a peer", e);
            stopWriting();
        }
    }

    /** Returns whether the socket took all that it was offered. */
    private boolean writeSome(Unsent next) throws IOException {
        ByteBuffer frame = next.frame;
        ByteBuffer part = frame.slice(frame.position(), Math.min(frame.remaining(), MAX_WRITE_BYTES));
        channel.write(new ByteBuffer[] {next.length, part});
        frame.position(frame.position() + part.position());
        return !next.length.hasRemaining() && !part.hasRemaining();
    }

    private void stopWriting() {
        writable = false;
        congested = false;
        unsent.clear();
        notifyAll();
    }
}
