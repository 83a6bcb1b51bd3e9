package org.atoll.core.internal.net;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;

/**
 * A connection under the JDK's TLS. No byte is delivered before its record has been verified, so one that was changed,
 * dropped or replayed ends the connection with an {@link SSLException}. It ends without TLS's closing alert, because
 * every protocol above takes an early end for a failure.
 *
 * <p>The buffers are on the heap, where the JDK's ciphers are fastest. They start small, since a driver has two
 * connections for each task, and grow once bulk data passes.
 */
final class TlsChannel implements PeerChannel {
    private static final int SMALL_BUFFER_BYTES = 2 << 10;

    /** The records that one system call moves, once the buffers have grown. */
    private static final int BULK_RECORDS = 8;

    /** The most that a record's header can declare. The engine refuses one that is too long, once it has the room. */
    private static final int MAX_DECLARED_BYTES = 1 << 16;

    /** What the JDK adds to a record's payload: a header of 5, a type of 1, padding of 16 and a tag of 16. */
    private static final int OVERHEAD_BYTES = 38;

    /** The type and the padding count towards a record's 16 KiB. */
    private static final int FULL_RECORD_BYTES = 5 + (16 << 10) + 16;

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final SocketChannel socket;
    private final SSLEngine engine;
    private final int recordBytes;
    private volatile boolean carriesData;

    private final Object readLock = new Object();
    private ByteBuffer received = ByteBuffer.allocate(SMALL_BUFFER_BYTES).flip();

    /** What is left of a record that was too large for its reader. */
    private ByteBuffer decrypted = NOTHING;

    /** Whether {@link #received} is known to hold no whole record. */
    private boolean needsBytes = true;

    private final Object writeLock = new Object();
    private ByteBuffer unsent;

    TlsChannel(SocketChannel socket, SSLEngine engine) throws SSLException {
        this.socket = socket;
        this.engine = engine;
        recordBytes = engine.getSession().getPacketBufferSize();
        unsent = ByteBuffer.allocate(recordBytes).flip();
        engine.beginHandshake();
    }

    /** Takes the handshake as far as the socket allows, and returns whether it is done. Comes before any other use. */
    boolean handshake() throws IOException {
        while (flush()) {
            HandshakeStatus status = engine.getHandshakeStatus();
            if (status == HandshakeStatus.NOT_HANDSHAKING) {
                return true;
            } else if (status == HandshakeStatus.NEED_WRAP) {
                encrypt(new ByteBuffer[] {NOTHING});
            } else if (!decrypt(NOTHING)) {
                int count = receive();
                if (count < 0) {
                    throw new EOFException("The peer hung up during the TLS handshake");
                } else if (count == 0) {
                    return false;
                }
            }
        }
        return false;
    }

    @Override
    public SocketChannel socket() {
        return socket;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        synchronized (readLock) {
            int start = target.position();
            while (target.hasRemaining()) {
                if (decrypted.hasRemaining()) {
                    int count = Math.min(decrypted.remaining(), target.remaining());
                    target.put(decrypted.array(), decrypted.position(), count);
                    decrypted.position(decrypted.position() + count);
                } else if (!decrypt(target)) {
                    if (target.position() > start) {
                        break;
                    }
                    int count = receive();
                    if (count <= 0) {
                        return count;
                    }
                }
            }
            return target.position() - start;
        }
    }

    @Override
    public long read(ByteBuffer[] targets) throws IOException {
        for (ByteBuffer target : targets) {
            if (target.hasRemaining()) {
                return read(target);
            }
        }
        return 0;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return (int) write(new ByteBuffer[] {source});
    }

    @Override
    public long write(ByteBuffer[] sources) throws IOException {
        synchronized (writeLock) {
            long offered = remaining(sources);
            while (flush() && remaining(sources) > 0) {
                encrypt(sources);
            }
            return offered - remaining(sources);
        }
    }

    @Override
    public boolean flush() throws IOException {
        synchronized (writeLock) {
            if (unsent.hasRemaining()) {
                socket.write(unsent);
            }
            return !unsent.hasRemaining();
        }
    }

    @Override
    public boolean hasBufferedInput() {
        synchronized (readLock) {
            return decrypted.hasRemaining() || !needsBytes;
        }
    }

    @Override
    public void carryData() {
        carriesData = true;
    }

    @Override
    public int payloadBytes(int socketBytes) {
        int records = (socketBytes + FULL_RECORD_BYTES - 1) / FULL_RECORD_BYTES;
        return socketBytes - records * OVERHEAD_BYTES;
    }

    @Override
    public InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return TlsChannel.this.read(ByteBuffer.wrap(bytes, offset, length));
            }
        };
    }

    @Override
    public OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                TlsChannel.this.write(ByteBuffer.wrap(bytes, offset, length));
            }
        };
    }

    /** Fills {@link #unsent}, which is empty. The engine puts any message of its own first, such as a change of key. */
    private void encrypt(ByteBuffer[] sources) throws IOException {
        if (remaining(sources) > unsent.capacity() && unsent.capacity() == recordBytes) {
            unsent = ByteBuffer.allocate(BULK_RECORDS * recordBytes);
        }
        unsent.clear();
        try {
            do {
                SSLEngineResult result = finish(engine.wrap(sources, unsent));
                if (result.getStatus() != SSLEngineResult.Status.OK) {
                    throw new SSLException("TLS takes no more bytes: " + result);
                }
            } while (remaining(sources) > 0 && unsent.remaining() >= recordBytes);
        } finally {
            unsent.flip();
        }
    }

    /** Opens the next record, in the target if it has room. Returns false if no whole record has arrived. */
    private boolean decrypt(ByteBuffer target) throws IOException {
        if (needsBytes) {
            return false;
        }
        SSLEngineResult result = finish(engine.unwrap(received, target));
        if (result.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW) {
            int most = Math.min(received.capacity(), MAX_DECLARED_BYTES);
            decrypted = decrypted.capacity() < most ? ByteBuffer.allocate(most) : decrypted.clear();
            try {
                result = finish(engine.unwrap(received, decrypted));
            } finally {
                decrypted.flip();
            }
        }
        if (result.getStatus() == SSLEngineResult.Status.CLOSED) {
            throw new EOFException("The peer has ended TLS");
        }
        // The engine goes by a record's header, so one that overflows again is longer than all that has arrived.
        boolean whole = result.getStatus() == SSLEngineResult.Status.OK;
        needsBytes = !whole || !received.hasRemaining();
        return whole;
    }

    /** Reads from the socket once, and returns the count as that does. */
    private int receive() throws IOException {
        if (received.limit() == received.capacity() && received.capacity() < BULK_RECORDS * recordBytes) {
            int capacity = Math.min(4 * received.capacity(), BULK_RECORDS * recordBytes);
            received = ByteBuffer.allocate(capacity).put(received);
        } else {
            received.compact();
        }
        try {
            int count;
            if (socket.isBlocking()) {
                // Only the stream heeds the socket's timeout.
                count = socket.socket()
                        .getInputStream()
                        .read(received.array(), received.position(), received.remaining());
                received.position(received.position() + Math.max(0, count));
            } else {
                count = socket.read(received);
            }
            needsBytes = count <= 0;
            return count;
        } finally {
            received.flip();
        }
    }

    /** Counts a record, and does the work that the engine has left to its caller, which is a handshake's arithmetic. */
    private SSLEngineResult finish(SSLEngineResult result) {
        if (carriesData) {
            CipherWarmUp.SHARED.count(result.bytesProduced());
        }
        if (result.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
            for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
                task.run();
            }
        }
        return result;
    }

    private static long remaining(ByteBuffer[] buffers) {
        long bytes = 0;
        for (ByteBuffer buffer : buffers) {
            bytes += buffer.remaining();
        }
        return bytes;
    }
}
