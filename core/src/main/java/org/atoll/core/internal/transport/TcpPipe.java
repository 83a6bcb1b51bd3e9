package org.atoll.core.internal.transport;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.Arrays;
import org.atoll.core.internal.net.PeerChannel;

/**
 * Bytes through the socket itself, by way of one direct buffer each way. The buffers start small and grow when they
 * first fill, so that a connection that carries only short messages costs a few kilobytes. Payload that is in direct
 * memory already can pass them by.
 */
final class TcpPipe extends SocketPipe {
    private static final int SMALL_BUFFER_BYTES = 4 << 10;

    /**
     * Two of loopback's largest segments, in whole words. A write then ends in no small segment, and is short enough
     * that the kernel sends it at once where it would pace a longer one.
     */
    private static final int LARGE_BUFFER_BYTES = 2 * 65_480;

    private static final int HEADER_BYTES = Frame.DATA_WORDS * Window.WORD_BYTES;

    private final ByteBuffer[] pair = new ByteBuffer[2];

    /** Leaves room in the segments for what encryption adds. */
    private final int largeWriteBytes;

    private Staging out = new Staging(SMALL_BUFFER_BYTES);
    private Staging in = new Staging(SMALL_BUFFER_BYTES);

    /** The bytes at the start of {@link #out} that the socket has taken. */
    private int written;

    /** Two views of one buffer: the caller's and the socket's. */
    private record Staging(Window window, ByteBuffer buffer) {
        Staging(int capacity) {
            this(ByteBuffer.allocateDirect(capacity));
        }

        private Staging(ByteBuffer memory) {
            this(new Window(memory), memory);
            window.gathers = true;
        }

        /** Returns the buffer to go on with, once this one has been used up to the given index. */
        Staging next(int used, int largeBytes) {
            return used == SMALL_BUFFER_BYTES && window.capacity() == used ? new Staging(largeBytes) : this;
        }
    }

    TcpPipe(PeerChannel socket) {
        super(socket);
        socket.carryData();
        largeWriteBytes = socket.payloadBytes(LARGE_BUFFER_BYTES) & -Window.WORD_BYTES;
        out.window.frame(0, SMALL_BUFFER_BYTES);
    }

    @Override
    public Window output() {
        return out.window;
    }

    @Override
    public boolean flush() throws IOException {
        int filled = out.window.position();
        if (written < filled) {
            ByteBuffer last = out.window.last;
            written += last == null ? socket.write(out.buffer.limit(filled).position(written)) : write(last, filled);
            if (written < filled) {
                return false;
            }
            out = out.next(filled, largeWriteBytes);
            written = 0;
            out.window.frame(0, out.window.capacity());
        }
        return socket.flush();
    }

    @Override
    public Window input() throws IOException {
        if (in.window.remaining() < Window.WORD_BYTES) {
            fill();
        }
        return in.window;
    }

    @Override
    public void release() {}

    @Override
    public boolean hasInput() {
        boolean ready = selected;
        if (ready) {
            selected = false;
        }
        return ready || in.window.remaining() >= Window.WORD_BYTES || socket.hasBufferedInput();
    }

    @Override
    public void arm(boolean input, boolean output) {
        selectFor((input ? SelectionKey.OP_READ : 0) | (output ? SelectionKey.OP_WRITE : 0));
    }

    @Override
    public void disarm() {
        selectFor(SelectionKey.OP_READ);
    }

    /**
     * Reads no more than a frame's header, so that its payload can go elsewhere. Returns whether there is any input.
     */
    boolean fetchHeader() throws IOException {
        if (in.window.remaining() == 0) {
            in.window.frame(0, checked(socket.read(in.buffer.clear().limit(HEADER_BYTES))));
        }
        return in.window.remaining() > 0;
    }

    /** Reads the rest of a frame, or a part, as {@link Link#readInto} does; and with it the next header. */
    int readInto(ByteBuffer target) throws IOException {
        if (in.window.remaining() > 0) {
            return Link.BUFFERED;
        }
        int start = target.position();
        pair[0] = target;
        pair[1] = in.buffer.clear().limit(HEADER_BYTES);
        checked((int) socket.read(pair));
        Arrays.fill(pair, null);
        int bytes = target.position() - start;
        int partial = bytes % Window.WORD_BYTES;
        in.window.bytes().put(0, target, start + bytes - partial, partial);
        in.window.frame(0, partial + in.buffer.position());
        return bytes - partial;
    }

    /** Writes the buffer and then the payload that ends it. What the socket leaves of that is copied to its place. */
    private int write(ByteBuffer last, int filled) throws IOException {
        out.window.last = null;
        pair[0] = out.buffer.limit(filled - last.remaining()).position(written);
        pair[1] = last;
        int taken = (int) socket.write(pair);
        Arrays.fill(pair, null);
        out.window.bytes().put(filled - last.remaining(), last, last.position(), last.remaining());
        return taken;
    }

    private static int checked(int bytesRead) throws EOFException {
        if (bytesRead < 0) {
            throw new EOFException("the peer closed the connection");
        }
        return bytesRead;
    }

    /** Moves the unread part of a word to the front, and reads on behind it. */
    private void fill() throws IOException {
        Window old = in.window;
        int from = old.position();
        int left = old.remaining();
        in = in.next(old.limit(), LARGE_BUFFER_BYTES);
        for (int i = 0; i < left; i++) {
            in.window.bytes().put(i, old.bytes().get(from + i));
        }
        in.window.frame(0, left);
        checked(socket.read(in.buffer.clear().position(left)));
        in.window.frame(0, in.buffer.position());
    }
}
