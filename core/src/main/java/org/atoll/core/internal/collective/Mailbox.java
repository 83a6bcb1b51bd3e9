package org.atoll.core.internal.collective;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.CreditLimits;
import org.atoll.core.internal.transport.Window;
import org.jspecify.annotations.Nullable;

/**
 * Messages that are matched to their receives by a key, and not by their place on a link, so none waits behind another
 * that nobody has asked for. It reads its links all the time, and {@link MailboxLink} bounds what that sets aside. It
 * never blocks, and belongs to whichever thread holds the transport's lock. After it has thrown it is of no use.
 */
public final class Mailbox {
    /** In place of the rank that a message is to come from. */
    public static final int ANY = -2;

    /**
     * Decides which receive gets a message. Those with one key, from one member, are received in the order of sending.
     *
     * @param context keeps apart the messages whose envelopes may have the same number
     */
    record Key(long context, int number) {}

    final Traffic traffic;
    final int maxTransfers;
    final int creditBytes;

    private final Channel channel;
    private final Consumer<Incoming> unexpected;
    private final @Nullable MailboxLink[] byRank;
    private final List<MailboxLink> links = new ArrayList<>();

    /** The receives that no message has matched yet, the oldest first. */
    private final List<Transfer.Receive<?>> posted = new ArrayList<>();

    /** The messages that no receive has matched yet, by their key and then their sender, the oldest first. */
    private final Map<Key, Map<Integer, Deque<Arrival>>> waiting = new HashMap<>();

    private long arrivals;

    /** Stored payload is read through this, so that the loops that combine see only direct memory. */
    private Window staging = Window.EMPTY;

    /**
     * Takes over a channel.
     *
     * @param maxTransfers the most sends that a member has under way; all members must agree on it
     * @param creditBytes what a peer may send before its receives have been posted; all members must agree on it
     * @param unexpected sees each message that comes before its receive, and may throw
     */
    public Mailbox(
            Channel channel,
            int size,
            int maxTransfers,
            int creditBytes,
            Consumer<Incoming> unexpected,
            Traffic traffic) {
        this.channel = channel;
        this.maxTransfers = maxTransfers;
        this.unexpected = unexpected;
        this.traffic = traffic;
        this.creditBytes = creditBytes;
        byRank = new MailboxLink[size];
    }

    /** Does what can be done at once, and returns whether that was anything. */
    public boolean advance() {
        for (int rank = channel.nextNews(); rank != Channel.NO_NEWS; rank = channel.nextNews()) {
            link(rank).lookForInput();
        }
        boolean fromAny = false;
        for (int i = 0; i < posted.size(); i++) {
            int peer = posted.get(i).peer;
            fromAny |= peer == ANY;
            if (peer != ANY) {
                link(peer).lookForInput();
            }
        }
        boolean moved = false;
        for (int i = 0; i < links.size(); i++) {
            if (fromAny) {
                links.get(i).lookForInput();
            }
            moved |= links.get(i).advance();
        }
        return moved;
    }

    /** Shows the action each sender's oldest message with this key, of those that wait for their receive. */
    public void forEachUnexpected(long context, int number, Consumer<Incoming> action) {
        if (!waiting.isEmpty()) {
            waiting.getOrDefault(new Key(context, number), Map.of())
                    .values()
                    .forEach(queue -> action.accept(queue.element().offer));
        }
    }

    void connect(int rank) {
        channel.link(rank).connect();
    }

    void post(Transfer.Send<?> send) {
        link(send.peer).offer(send);
    }

    void post(Transfer.Receive<?> receive) {
        Arrival arrival = takeWaiting(receive.key, receive.peer);
        if (arrival == null) {
            posted.add(receive);
        } else {
            match(arrival, receive);
        }
    }

    void offered(Arrival arrival) {
        Incoming offer = arrival.offer;
        Key key = arrival.key;
        for (int i = 0; i < posted.size(); i++) {
            Transfer.Receive<?> receive = posted.get(i);
            if ((receive.peer == offer.peer() || receive.peer == ANY) && receive.key.equals(key)) {
                match(arrival, posted.remove(i));
                return;
            }
        }
        unexpected.accept(offer);
        arrival.order = arrivals++;
        waiting.computeIfAbsent(key, absent -> new HashMap<>())
                .computeIfAbsent(offer.peer(), absent -> new ArrayDeque<>(1))
                .add(arrival);
    }

    private @Nullable Arrival takeWaiting(Key key, int peer) {
        Map<Integer, Deque<Arrival>> senders = waiting.get(key);
        if (senders == null) {
            return null;
        }
        Deque<Arrival> queue = peer == ANY
                ? Collections.min(senders.values(), Comparator.comparingLong(each -> each.element().order))
                : senders.get(peer);
        if (queue == null) {
            return null;
        }
        Arrival oldest = queue.remove();
        if (queue.isEmpty()) {
            senders.remove(oldest.offer.peer());
        }
        if (senders.isEmpty()) {
            waiting.remove(key);
        }
        return oldest;
    }

    private void match(Arrival arrival, Transfer.Receive<?> receive) {
        receive.verify(arrival.offer);
        receive.peer = arrival.offer.peer();
        arrival.receive = receive;
        for (byte[] piece : arrival.stored) {
            if (staging.capacity() == 0) {
                staging = new Window(CreditLimits.DEFAULT.memory().apply(MailboxLink.PIECE_BYTES));
            }
            staging.bytes().put(0, piece);
            staging.frame(0, piece.length);
            receive.read(staging, piece.length);
        }
        arrival.stored.clear();
        link(receive.peer).matched(arrival, receive);
    }

    private MailboxLink link(int rank) {
        MailboxLink link = byRank[rank];
        if (link == null) {
            link = new MailboxLink(this, channel.link(rank));
            byRank[rank] = link;
            links.add(link);
        }
        return link;
    }
}
