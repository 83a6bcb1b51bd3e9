package org.atoll.core.internal.transport;

import java.nio.ByteBuffer;

/**
 * A reliable stream of whole words each way, between two members of a {@link Channel}. No method blocks or throws: a
 * link that is not yet connected, has no credit or has broken merely offers no room and no input.
 */
public interface Link {
    /** What {@link #readInto} returns when the bytes must be taken from {@link #input}. */
    int BUFFERED = -1;

    /** Returns the rank at the other end. */
    int peer();

    /** Begins to connect, unless that has been done. The first {@link #output} does it too. */
    void connect();

    /** Returns room to write in. {@link #flush} must follow before any other use of the transport. */
    Window output();

    /** Passes on what was written, and returns whether all of it has left this process. */
    boolean flush();

    /** Returns bytes that have arrived. {@link #release} must follow before any other use of the transport. */
    Window input();

    /**
     * Has a socket put bytes straight into what remains of direct memory, and returns how many, in whole words; or
     * {@link #BUFFERED}. It may overwrite the word after those.
     */
    default int readInto(ByteBuffer target) {
        return BUFFERED;
    }

    /** Gives the sender credit for what has been read. */
    void release();

    /** Returns whether input is known to be waiting, without looking for more. */
    boolean hasInput();

    /**
     * Promises that the next so many bytes are read as they come, so that the sender need not wait for credit. It alone
     * may be called between {@link #input} and {@link #release}.
     */
    void expect(long bytes);

    /**
     * Replaces the notice for the peer, and wakes it even with the same. Unless urgent, it waits a moment for data to
     * travel with.
     */
    void post(Notice notice, boolean urgent);

    /** Returns the latest notice from the peer. */
    Notice notice();
}
