package org.atoll.core.internal.net;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * A connection to a peer that has proved that it knows the secret, encrypted or not. It blocks if its socket does. One
 * thread may read while another writes.
 */
public sealed interface PeerChannel extends Closeable permits PlainChannel, TlsChannel {
    /** Returns the socket, for its mode, its options and a selector. Its bytes belong to this channel. */
    SocketChannel socket();

    /** Reads as a {@link SocketChannel} does. */
    int read(ByteBuffer target) throws IOException;

    long read(ByteBuffer[] targets) throws IOException;

    /** Writes as a {@link SocketChannel} does, except that bytes which it has taken may await a {@link #flush}. */
    int write(ByteBuffer source) throws IOException;

    long write(ByteBuffer[] sources) throws IOException;

    /** Returns whether the socket has taken all that was written. */
    boolean flush() throws IOException;

    /** Returns whether a read may find bytes of which no selector will tell. */
    boolean hasBufferedInput();

    /** Says that this connection is for the tasks' data, whose speed is worth some preparation once there is much. */
    default void carryData() {}

    /** Returns how many bytes one write can have, if no more than so many are to reach the socket. */
    default int payloadBytes(int socketBytes) {
        return socketBytes;
    }

    /** Returns a stream for blocking mode, in which the socket's timeout bounds each wait. */
    InputStream input() throws IOException;

    /** Returns a stream for blocking mode. */
    OutputStream output() throws IOException;

    @Override
    default void close() {
        Quietly.close(socket());
    }
}
