package org.atoll.core.internal.healing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Communicator;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Inbox;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Link;
import org.atoll.core.internal.view.View;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * A member's way through its log in one view. It plays one operation at a time, in order, as every member does, so each
 * link carries the operations in order too. The <em>cursor</em> is the operation that is being played. It lags behind
 * the program after a change of view or when the program only sends, and runs ahead of one that only receives.
 *
 * <p>Members may enter a view with different low watermarks. One that waits for a message which a peer will not repeat
 * is freed by the watermark, which is sure to pass that operation, since all have finished it.
 */
final class Replay {
    final View view;
    final Communicator communicator;
    final ValueRequests recalls;
    final Executor userCode;

    private final HealingMember.GroupConfig settings;
    private final OperationLog log;
    private final int rank;
    private final Channel channel;
    private final Acknowledgements acknowledgements;
    private final Consumer<Entry> recycler = this::recycle;
    private final ArrayPool pool;
    private final Map<String, Integer> roots = new HashMap<>();

    /** Who takes part, by the operation from which on they do. */
    private final NavigableMap<Long, @Nullable Participants> participants = new TreeMap<>();

    private long cursor;
    private @Nullable Exchange exchange;

    Replay(View view, HealingMember.GroupConfig settings, OperationLog log, HealingMember.Resources host) {
        this.view = view;
        this.settings = settings;
        this.log = log;
        userCode = host.userCode();
        pool = host.pool();
        rank = view.rankOf(settings.task());
        channel = host.channels().channel(view, rank, 0);
        communicator = new Communicator(channel, view.size(), this::skip, host.traffic());
        Channel answers = host.channels().channel(view, rank, ValueRequests.LANE);
        recalls = new ValueRequests(answers, new Communicator(answers, view.size(), this::skip, host.traffic()), log);
        view.members().forEach(member -> participants.put(member.firstOperation(), null));
        acknowledgements =
                new Acknowledgements(channel, participants(Long.MAX_VALUE).tree(0, rank));
        cursor = Math.max(log.lowWatermark(), view.members().get(rank).firstOperation());
    }

    /** Does what can be done at once, and returns whether that was anything. */
    boolean advance() {
        boolean moved = false;
        // Messages come before the watermark, which would trim the entries that show a mismatch of calls.
        for (int peer; (peer = channel.nextNews()) != Channel.NO_NEWS; ) {
            moved |= inspect(peer);
        }
        moved |= acknowledge();
        moved |= play();
        return recalls.advance() || moved;
    }

    /** Passes on how far this member has come, trims the log, and returns whether the low watermark rose. */
    boolean acknowledge() {
        long before = log.lowWatermark();
        log.trim(acknowledgements.update(log.acknowledged(), before), recycler);
        return log.lowWatermark() > before;
    }

    long cursor() {
        return cursor;
    }

    /** Returns the tasks that must issue an operation before this member's call of it can return. */
    List<String> awaited(Entry entry) {
        Exchange own = exchange != null && exchange.entry == entry ? exchange : exchangeFor(entry);
        return own == null ? List.of(Objects.requireNonNull(entry.operator.root())) : tasks(own.awaited());
    }

    /** Returns all but the newcomers who start after the operation. */
    Participants participants(long operation) {
        long from = Objects.requireNonNull(participants.floorKey(operation));
        return participants.computeIfAbsent(from, absent -> {
            int[] ranks = IntStream.range(0, view.size())
                    .filter(member -> view.members().get(member).firstOperation() <= from)
                    .toArray();
            return new Participants(view, ranks, rank, settings.topology(), settings.chunkBytes());
        });
    }

    String task(int member) {
        return view.members().get(member).task();
    }

    List<String> tasks(IntStream ranks) {
        return ranks.mapToObj(this::task).toList();
    }

    /** Reads on in an inbox, and returns whether a message of the operation is at its head. */
    boolean isAt(Inbox inbox, Entry entry) {
        do {
            inbox.peek();
        } while (inbox.hasHeader() && review(inbox));
        return hasHeaderOf(inbox, entry);
    }

    static boolean hasHeaderOf(Inbox inbox, Entry entry) {
        return inbox.hasHeader() && inbox.number() == (int) entry.number;
    }

    Header header(Inbox inbox) {
        return Header.read(inbox, log.operators.size());
    }

    private boolean play() {
        boolean moved = false;
        while (true) {
            if (cursor < log.lowWatermark()) {
                if (exchange != null) {
                    exchange.abandon();
                }
                // At once, and not when the last message is out: its receiver may be waiting to finish one too.
                moveTo(log.lowWatermark());
            } else if (exchange != null) {
                moved |= exchange.advance();
                if (!exchange.isDone()) {
                    return moved;
                }
                moveTo(Math.max(cursor, exchange.entry.number + 1));
                exchange = null;
            } else {
                Entry entry = log.find(cursor);
                if (entry == null) {
                    return moved;
                }
                exchange = exchangeFor(entry);
                if (exchange == null) {
                    moveTo(cursor + 1);
                }
            }
            moved = true;
        }
    }

    private void moveTo(long operation) {
        cursor = operation;
        List<? extends Link> links = channel.links();
        for (int i = 0; i < links.size(); i++) {
            inspect(links.get(i).peer());
        }
    }

    /**
     * Returns null if the root has left the view. What has arrived can still be taken; if anyone waits for more, the
     * driver sees that and starts the job again.
     */
    private @Nullable Exchange exchangeFor(Entry entry) {
        Participants group = participants(entry.number);
        String rootTask = entry.operator.root();
        int root = rootTask == null ? group.first() : roots.computeIfAbsent(rootTask, view::rankOf);
        if (root < 0 || view.members().get(root).firstOperation() > entry.number) {
            return null;
        }
        return switch (entry.operator.flow()) {
            case BROADCAST -> new BroadcastExchange(this, entry, group, root);
            case SCATTER -> new ScatterExchange(this, entry, group, root);
            case REDUCE, GATHER -> new ReduceExchange(this, entry, group, root);
            case ALL_REDUCE, ALL_GATHER -> new SharedExchange(this, entry, group, root);
        };
    }

    /** Looks at what is known to have come from a peer that no exchange may be reading. */
    private boolean inspect(int peer) {
        Inbox inbox = communicator.inbox(peer);
        boolean moved = false;
        while (inbox.hasHeader() || channel.link(peer).hasInput()) {
            moved |= inbox.peek();
            if (!inbox.hasHeader() || !review(inbox)) {
                break;
            }
            moved = true;
        }
        return moved;
    }

    /**
     * Notes which operator the message at an inbox's head shows its operation to be, unless the cursor has yet to get
     * there. If the cursor is past it, discards it and returns true.
     */
    private boolean review(Inbox inbox) {
        int ahead = cursor == Long.MAX_VALUE ? -1 : inbox.number() - (int) cursor;
        if (ahead > 0) {
            return false;
        }
        Header header = header(inbox);
        long operation = cursor + ahead;
        if ((ahead == 0 && cursor >= log.lowWatermark()) || log.find(operation) != null) {
            log.entry(operation, header.operator(), task(inbox.peer()));
            log.heardOf(operation);
        }
        if (ahead < 0) {
            inbox.discard(header.type());
        }
        return ahead < 0;
    }

    private boolean skip(Inbox inbox, Envelope expected, int count) {
        if (inbox.number() != expected.number()) {
            return review(inbox);
        }
        review(inbox);
        Header theirs = header(inbox);
        throw new GroupException("The members' lengths differ in "
                + log.operators.get(theirs.operator()).name() + ": "
                + task(exchange == null ? rank : exchange.lengthOwner()) + " has " + (int) expected.extent()
                + " elements, but " + task(inbox.peer()) + " has " + theirs.length()
                + ". An element-wise function needs arrays of one length from all tasks");
    }

    /** A value is free once it is trimmed, unless an exchange or the user's function may still be reading it. */
    private void recycle(Entry entry) {
        Slice<?> sent = entry.sent();
        boolean neverCombined = entry.operator.combiner() == null || entry.operator.elementWise() != null;
        if (sent != null && entry.operator.root() != null && neverCombined && entry.number < cursor) {
            pool.recycle(sent);
        }
    }
}
