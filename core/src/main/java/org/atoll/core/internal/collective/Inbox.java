package org.atoll.core.internal.collective;

import java.nio.ByteBuffer;
import org.atoll.core.internal.transport.Link;
import org.atoll.core.internal.transport.Window;

/**
 * The messages that come from one peer, in order. It knows where in the current message the link stands, so that an
 * operation can be given up at any byte.
 */
public final class Inbox {
    final Link link;
    private final Traffic traffic;
    private final long[] header = new long[Envelope.WORDS];
    private int headerWords;
    private long payloadRead;
    private long bytesToDiscard;

    Inbox(Link link, Traffic traffic) {
        this.link = link;
        this.traffic = traffic;
    }

    public int peer() {
        return link.peer();
    }

    /** Returns whether the getters describe a message. */
    public boolean hasHeader() {
        return headerWords == Envelope.WORDS;
    }

    /** Returns whether input is known to be waiting, without looking for more. */
    public boolean hasInput() {
        return link.hasInput();
    }

    /** Reads on until there is a header, or no more input, and returns whether it read anything. */
    public boolean peek() {
        boolean moved = false;
        for (int bytes = 1; bytes > 0 && !hasHeader(); moved |= bytes > 0) {
            Window input = link.input();
            int available = input.remaining();
            readHeader(input);
            bytes = release(available - input.remaining());
        }
        return moved;
    }

    public int number() {
        return Envelope.high(header[0]);
    }

    /** Returns the number of elements in the message. */
    public int count() {
        return (int) header[0];
    }

    public long call() {
        return header[1];
    }

    public long extent() {
        return header[2];
    }

    public Incoming incoming() {
        return new Incoming(peer(), new Envelope(number(), call(), extent()), count());
    }

    /** Returns whether the message has this envelope and so many elements. */
    public boolean holds(Envelope envelope, int count) {
        return header[0] == Envelope.pack(envelope.number(), count)
                && header[1] == envelope.call()
                && header[2] == envelope.extent();
    }

    /** Drops what is left of the message, whose elements are of this type. */
    public void discard(ElementType<?> type) {
        bytesToDiscard = padded((long) count() * type.bytes) - payloadRead;
        link.expect(bytesToDiscard);
        endMessage();
    }

    static long padded(long bytes) {
        return (bytes + Window.WORD_BYTES - 1) & -Window.WORD_BYTES;
    }

    /** Returns whether there is a header. */
    boolean readHeader(Window input) {
        int skipped = (int) Math.min(bytesToDiscard, input.remaining());
        input.advance(skipped);
        bytesToDiscard -= skipped;
        while (!hasHeader() && input.remaining() > 0) {
            header[headerWords++] = input.getWord();
        }
        return hasHeader();
    }

    void skipPayload(Window input, int bytes) {
        input.advance(bytes);
        payloadRead += bytes;
    }

    /** Reads payload as {@link Link#readInto} does. */
    int readInto(ByteBuffer target) {
        int bytes = link.readInto(target);
        if (bytes > 0) {
            payloadRead += bytes;
            traffic.addReceived(bytes);
        }
        return bytes;
    }

    void endMessage() {
        headerWords = 0;
        payloadRead = 0;
    }

    /** Gives the link's window back, and returns the argument. */
    int release(int bytesRead) {
        link.release();
        traffic.addReceived(bytesRead);
        return bytesRead;
    }
}
