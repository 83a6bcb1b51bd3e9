package org.atoll.core.internal.collective;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.atoll.core.internal.transport.Link;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Mailbox}'s protocol with one peer. A message that fits in the sender's credit is eager: its payload follows
 * its offer, and the credit comes back when it has been received. Any other waits until its receive accepts it. So the
 * receiver sets aside at most the credit, and one offer for each send that is under way. Payloads take turns, a piece
 * at a time.
 *
 * <pre>
 * offer, eager   kind | type | count, id, context, number, call, extent
 * accept         kind,                id
 * data           kind | bytes,        id, payload
 * credit         kind | bytes,        0
 * </pre>
 */
final class MailboxLink {
    static final int PIECE_BYTES = 64 << 10;

    private static final int OFFER = 1;
    private static final int EAGER = 2;
    private static final int ACCEPT = 3;
    private static final int DATA = 4;
    private static final int CREDIT = 5;
    private static final int OFFER_WORDS = 6;
    private static final int SHORT_WORDS = 2;

    /** What an eager message costs beyond its payload: about the memory that it takes while it waits. */
    private static final int OVERHEAD_BYTES = 512;

    /** How many windows one call of {@link #advance} may fill or empty, so that other work gets its turn. */
    private static final int TURN = 16;

    private final Mailbox mailbox;
    private final Link link;

    // Outgoing.
    private final Deque<long[]> headers = new ArrayDeque<>();
    private final Map<Long, Transfer.Send<?>> offered = new HashMap<>();
    private final Deque<Transfer.Send<?>> sending = new ArrayDeque<>();
    private final List<Transfer.Send<?>> unflushed = new ArrayList<>();
    private long nextId;
    private long credit;
    private long[] outHeader = {};
    private int outWords;
    private Transfer.@Nullable Send<?> outPiece;
    private int outBytes;

    // Incoming.
    private final Map<Long, Arrival> arriving = new HashMap<>();
    private final long[] inHeader = new long[OFFER_WORDS];
    private int inWords;
    private @Nullable Arrival inPiece;
    private int inBytes;
    private boolean mayHaveInput;
    /** The peer's credit that is in use, and the part of that which is free again and not yet given back. */
    private long charged;

    private long freed;

    MailboxLink(Mailbox mailbox, Link link) {
        this.mailbox = mailbox;
        this.link = link;
        credit = mailbox.creditBytes;
    }

    void lookForInput() {
        mayHaveInput = true;
    }

    boolean advance() {
        boolean moved = write();
        if (mayHaveInput || !offered.isEmpty() || !arriving.isEmpty()) {
            moved |= read();
        }
        return moved;
    }

    void offer(Transfer.Send<?> send) {
        send.id = nextId++;
        long cost = send.remainingBytes() + OVERHEAD_BYTES;
        boolean eager = cost <= credit;
        if (eager) {
            credit -= cost;
            sending.add(send);
        } else {
            offered.put(send.id, send);
        }
        Envelope envelope = send.envelope;
        long first = firstWord(eager ? EAGER : OFFER, ArrayType.ALL.indexOf(send.type.arrays()), send.count);
        headers.add(
                new long[] {first, send.id, send.key.context(), envelope.number(), envelope.call(), envelope.extent()});
    }

    void matched(Arrival arrival, Transfer.Receive<?> receive) {
        if (arrival.whole) {
            received(arrival, receive);
        } else if (!arrival.eager) {
            link.expect(arrival.bytes);
            headers.add(new long[] {firstWord(ACCEPT, 0, 0), arrival.id});
        }
    }

    /** Credit goes back in steps of a quarter. */
    private void received(Arrival arrival, Transfer.Receive<?> receive) {
        receive.done = true;
        freed += arrival.eager ? arrival.bytes + OVERHEAD_BYTES : 0;
        if (freed >= mailbox.creditBytes / 4) {
            headers.add(new long[] {firstWord(CREDIT, 0, (int) freed), 0});
            charged -= freed;
            freed = 0;
        }
    }

    private static long firstWord(int kind, int type, int number) {
        return Envelope.pack(kind << Byte.SIZE | type, number);
    }

    private static int kind(long firstWord) {
        return Envelope.high(firstWord) >> Byte.SIZE;
    }

    /** A send is done when it has left this process. Nothing more is written until then, or it might never be. */
    private boolean write() {
        boolean moved = false;
        for (int i = 0; i < TURN && (hasOutput() || !unflushed.isEmpty()); i++) {
            int written = unflushed.isEmpty() ? fill(link.output()) : 0;
            mailbox.traffic.addSent(written);
            if (link.flush() && !unflushed.isEmpty()) {
                unflushed.forEach(send -> send.done = true);
                unflushed.clear();
            } else if (written == 0) {
                break;
            }
            moved = true;
        }
        return moved;
    }

    private boolean hasOutput() {
        return outWords < outHeader.length || outPiece != null || !headers.isEmpty() || !sending.isEmpty();
    }

    /** Returns the bytes written. */
    private int fill(Window output) {
        int room = output.remaining();
        while (output.remaining() > 0 && hasOutput()) {
            if (outWords < outHeader.length) {
                output.putWord(outHeader[outWords++]);
            } else if (outPiece != null) {
                writePiece(outPiece, output);
            } else {
                outHeader = headers.isEmpty() ? startPiece(sending.remove()) : headers.remove();
                outWords = 0;
            }
        }
        return room - output.remaining();
    }

    private long[] startPiece(Transfer.Send<?> send) {
        outPiece = send;
        outBytes = (int) Math.min(PIECE_BYTES, send.remainingBytes());
        return new long[] {firstWord(DATA, 0, outBytes), send.id};
    }

    private void writePiece(Transfer.Send<?> send, Window output) {
        int bytes = Math.min(outBytes, output.remaining());
        send.write(output, bytes);
        outBytes -= bytes;
        if (outBytes == 0) {
            outPiece = null;
            (send.remainingBytes() == 0 ? unflushed : sending).add(send);
        }
    }

    /** It stops after a receive has ended, since the next message is often for the step that follows. */
    private boolean read() {
        boolean moved = false;
        boolean ended = false;
        for (int i = 0; i < TURN && !ended; i++) {
            Window input = link.input();
            int available = input.remaining();
            try {
                while (!ended && input.remaining() > 0) {
                    ended = readSome(input);
                }
            } finally {
                mailbox.traffic.addReceived(available - input.remaining());
                link.release();
            }
            mayHaveInput = available > 0;
            if (!mayHaveInput) {
                break;
            }
            moved = true;
        }
        return moved;
    }

    /** Returns whether a receive has ended. */
    private boolean readSome(Window input) {
        if (inPiece != null) {
            int bytes = Math.min(inBytes, input.remaining());
            inPiece.take(input, bytes);
            inBytes -= bytes;
        } else {
            inHeader[inWords++] = input.getWord();
            int kind = kind(inHeader[0]);
            if (inWords == (kind == OFFER || kind == EAGER ? OFFER_WORDS : SHORT_WORDS)) {
                inWords = 0;
                dispatch(kind, (int) inHeader[0], inHeader[1]);
            }
        }
        return inPiece != null && inBytes == 0 && endPiece(inPiece);
    }

    private boolean endPiece(Arrival arrival) {
        inPiece = null;
        if (arrival.bytesToCome > 0) {
            return false;
        }
        arriving.remove(arrival.id);
        arrival.whole = true;
        if (arrival.receive == null) {
            return false;
        }
        received(arrival, arrival.receive);
        return true;
    }

    private void dispatch(int kind, int number, long id) {
        switch (kind) {
            case OFFER, EAGER -> readOffer(kind == EAGER, number, id);
            case ACCEPT -> sending.add(known(offered.remove(id)));
            case CREDIT -> credit += number;
            case DATA -> {
                Arrival arrival = known(arriving.get(id));
                check(arrival.eager || arrival.receive != null);
                check(number >= 0 && number % Window.WORD_BYTES == 0);
                check(number <= Math.min(PIECE_BYTES, arrival.bytesToCome));
                inPiece = arrival;
                inBytes = number;
            }
            default -> throw damaged();
        }
    }

    private void readOffer(boolean eager, int count, long id) {
        int type = Envelope.high(inHeader[0]) & 0xff;
        check(count >= 0 && type < ArrayType.ALL.size() && arriving.size() < mailbox.maxTransfers);
        long bytes = Inbox.padded((long) count * ArrayType.ALL.get(type).bytes);
        charged += eager ? bytes + OVERHEAD_BYTES : 0;
        check(charged <= mailbox.creditBytes);
        Envelope envelope = new Envelope((int) inHeader[3], inHeader[4], inHeader[5]);
        Arrival arrival = new Arrival(id, inHeader[2], new Incoming(link.peer(), envelope, count), eager, bytes);
        arriving.put(id, arrival);
        mailbox.offered(arrival);
    }

    private <T> T known(@Nullable T message) {
        if (message == null) {
            throw damaged();
        }
        return message;
    }

    private void check(boolean valid) {
        if (!valid) {
            throw damaged();
        }
    }

    private GroupException damaged() {
        return new GroupException("Rank " + link.peer() + " sent a damaged message, or more than its credit");
    }
}
