package org.atoll.core.internal.collective;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntFunction;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Schedule} whose messages go through a {@link Mailbox}, so that any number can be under way at once. It takes
 * the same steps as an {@link Execution}, and so gives the same bits.
 */
public final class MailboxExecution<A> extends ScheduleRunner<A> implements Operation {
    private final Mailbox mailbox;
    private final Mailbox.Key key;
    private final Envelope envelope;
    private final int[] ranks;
    private final Mismatch mismatch;
    private final ElementType<A> type;
    private Slice<A> scratch;

    /** The receives from the oldest that may still be under way. They can end in any order. */
    private final Queue<Transfer.Receive<A>> open = new ArrayDeque<>(1);

    // The latest step's messages.
    private Transfer.@Nullable Send<A> send;
    private Transfer.@Nullable Receive<A> receive;

    /**
     * Nothing moves until it is advanced.
     *
     * @param context with the envelope's number, decides which receive gets each message
     * @param ranks for each rank that the schedule names, that member's in the view
     */
    public MailboxExecution(
            Mailbox mailbox,
            long context,
            Envelope envelope,
            int[] ranks,
            Mismatch mismatch,
            Slice<A> values,
            Schedule<A> schedule) {
        super(schedule);
        this.mailbox = mailbox;
        key = new Mailbox.Key(context, envelope.number());
        this.envelope = envelope;
        this.ranks = ranks;
        this.mismatch = mismatch;
        type = ElementType.of(values);
        scratch = values.range(0, 0);
    }

    /** Posts the steps that are due, and returns whether there were any. The mailbox moves their bytes. */
    @Override
    public boolean advance() {
        boolean moved = false;
        while (sendingTo() == NO_PEER && isStepDue(openReceives())) {
            send = null;
            receive = null;
            postNext();
            if (send != null) {
                send = receive == null ? send : apart(send, receive);
                mailbox.post(send);
            }
            if (receive != null) {
                open.add(receive);
                mailbox.post(receive);
            }
            moved = true;
        }
        return moved;
    }

    @Override
    public boolean isDone() {
        return !hasSteps() && sendingTo() == NO_PEER && openReceives() == 0;
    }

    @Override
    public int sendingTo() {
        return send == null || send.done ? NO_PEER : send.peer;
    }

    @Override
    public int receivingFrom() {
        return openReceives() == 0 ? NO_PEER : open.element().peer;
    }

    @Override
    public int sender() {
        return receive == null ? NO_PEER : receive.peer;
    }

    @Override
    public void send(int rank, A array, int from, int count) {
        send = new Transfer.Send<>(key, envelope, ranks[rank], type, array, from, count);
    }

    @Override
    public void receive(int rank, A array, int from, int count, @Nullable Op op) {
        int peer = rank == Mailbox.ANY ? rank : ranks[rank];
        receive = new Transfer.Receive<>(key, envelope, peer, type, array, from, count, op, mismatch);
    }

    @Override
    public void receiveAnyLength(int rank, IntFunction<A> room) {
        receive = new Transfer.Receive<>(key, envelope, ranks[rank], type, scratch.array(), 0, 0, null, mismatch);
        receive.roomForAnyLength = room;
    }

    @Override
    public void connect(int rank) {
        mailbox.connect(ranks[rank]);
    }

    @Override
    public A scratch(int length) {
        if (scratch.length() < length) {
            scratch = type.allocate(length);
        }
        return scratch.array();
    }

    private int openReceives() {
        while (!open.isEmpty() && open.element().done) {
            open.remove();
        }
        return open.size();
    }

    /** A receive that waited for a send would hold up its link, so a range that it overwrites is sent from a copy. */
    private Transfer.Send<A> apart(Transfer.Send<A> out, Transfer.Receive<A> in) {
        if (out.array != in.array || Math.max(out.next, in.next) >= Math.min(out.end, in.end)) {
            return out;
        }
        A copy = type.allocate(out.count).array();
        type.copy(out.array, out.next, copy, 0, out.count);
        return new Transfer.Send<>(key, envelope, out.peer, type, copy, 0, out.count);
    }
}
