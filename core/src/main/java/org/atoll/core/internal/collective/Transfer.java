package org.atoll.core.internal.collective;

import java.util.function.IntFunction;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Op;
import org.jspecify.annotations.Nullable;

/** One end of a message in a {@link Mailbox}: a range of an array that is being sent, or filled. */
abstract sealed class Transfer<A> {
    final Mailbox.Key key;
    final Envelope envelope;
    final ElementType<A> type;
    A array;
    int count;

    /** A rank in the view. A receive from {@link Mailbox#ANY} learns it when it is matched. */
    int peer;

    boolean done;
    int next;
    int end;

    private Transfer(Mailbox.Key key, Envelope envelope, int peer, ElementType<A> type, A array, int from, int count) {
        this.key = key;
        this.envelope = envelope;
        this.peer = peer;
        this.type = type;
        this.array = array;
        this.count = count;
        next = from;
        end = from + count;
    }

    /** Returns the length on a link of the elements that are left. */
    final long remainingBytes() {
        return Inbox.padded((long) (end - next) * type.bytes);
    }

    static final class Send<A> extends Transfer<A> {
        /** Names it in the frames that follow its offer. */
        long id;

        Send(Mailbox.Key key, Envelope envelope, int peer, ElementType<A> type, A array, int from, int count) {
            super(key, envelope, peer, type, array, from, count);
        }

        /** Writes the next so many bytes, which are whole words. */
        void write(Window output, int bytes) {
            int elements = Math.min(end - next, bytes / type.bytes);
            type.write(array, next, elements, output);
            output.advance(bytes);
            next += elements;
        }
    }

    static final class Receive<A> extends Transfer<A> {
        private final Mismatch mismatch;
        private final @Nullable Op op;

        /** Makes the array, if only the offer tells the length. */
        @Nullable
        IntFunction<A> roomForAnyLength;

        Receive(
                Mailbox.Key key,
                Envelope envelope,
                int peer,
                ElementType<A> type,
                A array,
                int from,
                int count,
                @Nullable Op op,
                Mismatch mismatch) {
            super(key, envelope, peer, type, array, from, count);
            this.op = op;
            this.mismatch = mismatch;
        }

        /** Throws unless the message has the envelope and the length that this receive expects. */
        void verify(Incoming offer) {
            if (roomForAnyLength != null && offer.envelope().equals(envelope)) {
                count = offer.count();
                end = count;
                array = roomForAnyLength.apply(count);
            }
            if (!offer.envelope().equals(envelope) || offer.count() != count) {
                throw mismatch.of(envelope, count, offer);
            }
        }

        /** Reads the next so many bytes, which are whole words. */
        void read(Window input, int bytes) {
            int elements = Math.min(end - next, bytes / type.bytes);
            if (op == null) {
                type.read(input, array, next, elements);
            } else {
                type.combine(input, array, next, elements, op);
            }
            input.advance(bytes);
            next += elements;
        }
    }
}
