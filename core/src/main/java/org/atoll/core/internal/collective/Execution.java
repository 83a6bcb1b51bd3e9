package org.atoll.core.internal.collective;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntFunction;
import org.atoll.core.internal.transport.Link;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** A {@link Schedule} under way. It moves elements straight between the arrays and the links, and never blocks. */
public final class Execution<A> extends ScheduleRunner<A> implements Operation {
    /** How many windows one call of {@link #advance} may fill or empty, so that other work gets its turn. */
    private static final int TURN = 16;

    /** Below this, a copy costs less than the system calls that would save it. */
    private static final int MIN_DIRECT_BYTES = 32 << 10;

    private final Communicator communicator;
    private final Envelope envelope;
    private final ElementType<A> type;
    private final A ownArray;

    /** The bytes of {@link #ownArray}, if a socket can use them as they are. */
    private @Nullable ByteBuffer ownMemory;

    // The outgoing message, while there is a link.
    private @Nullable Link target;
    private A outArray;
    private int outNext;
    private int outEnd;
    private int headerWords;

    // The incoming message, while there is an inbox.
    private @Nullable Inbox source;
    private A inArray;
    private int inNext;
    private int inEnd;
    private boolean accepted;
    private @Nullable Op op;

    /** Makes the incoming message's array, if only its header tells the length. */
    private @Nullable IntFunction<A> roomForAnyLength;

    /** Each begins a receive that waits behind the incoming message. Most calls never need one. */
    private @Nullable Queue<Runnable> laterReceives;

    Execution(Communicator communicator, Envelope envelope, Slice<A> values, Schedule<A> schedule) {
        super(schedule);
        this.communicator = communicator;
        this.envelope = envelope;
        type = ElementType.of(values);
        ownArray = values.array();
        outArray = ownArray;
        inArray = ownArray;
    }

    /** Gives it the bytes behind the buffer that it was started with, as a view of its own, or null. */
    public Execution<A> withMemory(@Nullable ByteBuffer memory) {
        ownMemory = memory;
        return this;
    }

    @Override
    public boolean advance() {
        boolean moved = false;
        for (int i = 0; i < TURN && !isDone(); i++) {
            if (mayPost()) {
                postNext();
                moved = true;
            }
            boolean pushed = target != null && push(target);
            // What can be sent goes first, since a look for input is a system call.
            boolean pulled = source != null && !mayPost() && pull(source);
            if (source == null && laterReceives != null && !laterReceives.isEmpty()) {
                laterReceives.remove().run();
            } else if (!pushed && !pulled && !mayPost()) {
                break;
            }
            moved = true;
        }
        return moved;
    }

    @Override
    public boolean isDone() {
        return !hasSteps() && target == null && source == null;
    }

    /** Drops all that is left, but for the rest of a message that has begun to go out. */
    public void abandon() {
        dropSteps();
        source = null;
        laterReceives = null;
        target = headerWords > 0 ? target : null;
    }

    @Override
    public int sendingTo() {
        return target == null ? NO_PEER : target.peer();
    }

    @Override
    public int receivingFrom() {
        return source == null ? NO_PEER : source.peer();
    }

    @Override
    public void send(int rank, A array, int from, int count) {
        target = communicator.link(rank);
        outArray = array;
        outNext = from;
        outEnd = from + count;
        headerWords = 0;
    }

    @Override
    public void receive(int rank, A array, int from, int count, @Nullable Op combine) {
        if (source != null) {
            later(() -> receive(rank, array, from, count, combine));
            return;
        }
        source = communicator.inbox(rank);
        source.link.expect(Inbox.padded((long) count * type.bytes) + Envelope.WORDS * Window.WORD_BYTES);
        inArray = array;
        inNext = from;
        inEnd = from + count;
        accepted = false;
        op = combine;
        roomForAnyLength = null;
    }

    @Override
    public void receiveAnyLength(int rank, IntFunction<A> room) {
        if (source != null) {
            later(() -> receiveAnyLength(rank, room));
            return;
        }
        receive(rank, ownArray, 0, 0, null);
        roomForAnyLength = room;
    }

    @Override
    public void connect(int rank) {
        communicator.link(rank).connect();
    }

    @Override
    public A scratch(int length) {
        return communicator.scratch(type, length);
    }

    private boolean mayPost() {
        return target == null
                && isStepDue((source == null ? 0 : 1) + (laterReceives == null ? 0 : laterReceives.size()));
    }

    private void later(Runnable receive) {
        if (laterReceives == null) {
            laterReceives = new ArrayDeque<>();
        }
        laterReceives.add(receive);
    }

    private boolean push(Link link) {
        int written = 0;
        if (headerWords < Envelope.WORDS || outNext < outEnd) {
            Window output = link.output();
            int room = output.remaining();
            write(output);
            written = room - output.remaining();
            communicator.traffic.addSent(written);
        }
        if (link.flush() && headerWords == Envelope.WORDS && outNext == outEnd) {
            target = null;
            return true;
        }
        return written > 0;
    }

    private void write(Window output) {
        while (headerWords < Envelope.WORDS && output.remaining() > 0) {
            output.putWord(
                    switch (headerWords++) {
                        case 0 -> Envelope.pack(envelope.number(), outEnd - outNext);
                        case 1 -> envelope.call();
                        default -> envelope.extent();
                    });
        }
        int count = Math.min(outEnd - outNext, output.remaining() / type.bytes);
        ByteBuffer direct = direct(outArray, outNext, count);
        if (direct != null) {
            outNext += direct.remaining() / type.bytes;
            output.putLast(direct);
        } else if (count > 0) {
            type.write(outArray, outNext, count, output);
            output.advance((int) Inbox.padded((long) count * type.bytes));
            outNext += count;
        }
    }

    private boolean pull(Inbox inbox) {
        if (accepted && readable() == 0) {
            return false;
        }
        ByteBuffer direct = accepted && op == null ? direct(inArray, inNext, readable()) : null;
        int bytes = direct == null ? Link.BUFFERED : inbox.readInto(direct);
        if (bytes != Link.BUFFERED) {
            received(inbox, bytes / type.bytes);
            return bytes > 0;
        }
        Window input = inbox.link.input();
        int available = input.remaining();
        boolean moved;
        try {
            moved = !accepted && inbox.readHeader(input) && match(inbox);
            if (accepted) {
                read(inbox, input);
            }
        } finally {
            available = inbox.release(available - input.remaining());
        }
        return moved || available > 0;
    }

    /** Returns whether the message was accepted or discarded. */
    private boolean match(Inbox inbox) {
        if (roomForAnyLength != null && inbox.holds(envelope, inbox.count())) {
            inEnd = inbox.count();
            inArray = roomForAnyLength.apply(inEnd);
            inbox.link.expect(Inbox.padded((long) inEnd * type.bytes) + Envelope.WORDS * Window.WORD_BYTES);
        }
        accepted = inbox.holds(envelope, inEnd - inNext);
        return accepted || communicator.matcher.skip(inbox, envelope, inEnd - inNext);
    }

    private void read(Inbox inbox, Window input) {
        int count = Math.min(readable(), input.remaining() / type.bytes);
        if (count > 0) {
            if (op == null) {
                type.read(input, inArray, inNext, count);
            } else {
                type.combine(input, inArray, inNext, count, op);
            }
            inbox.skipPayload(input, (int) Inbox.padded((long) count * type.bytes));
        }
        received(inbox, count);
    }

    private void received(Inbox inbox, int count) {
        inNext += count;
        if (inNext == inEnd) {
            inbox.endMessage();
            source = null;
        }
    }

    /** Returns the whole words of a range as direct memory, or null if it is short or in no such memory. */
    private @Nullable ByteBuffer direct(A array, int from, int count) {
        if (ownMemory == null || array != ownArray || count * type.bytes < MIN_DIRECT_BYTES) {
            return null;
        }
        int start = from * type.bytes;
        return ownMemory
                .limit(start + (count * type.bytes & -Window.WORD_BYTES))
                .position(start);
    }

    /** Returns how many elements can be read before one that the outgoing message still needs would be overwritten. */
    private int readable() {
        boolean inTheWay = target != null && outArray == inArray && outNext < outEnd && outNext >= inNext;
        return inTheWay ? Math.min(outNext, inEnd) - inNext : inEnd - inNext;
    }
}
