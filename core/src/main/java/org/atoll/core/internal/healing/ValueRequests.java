package org.atoll.core.internal.healing;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.atoll.core.internal.collective.Communicator;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Execution;
import org.atoll.core.internal.collective.Gather;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Notice;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Lets the root of a reduce have each member's own value. Senders cannot know that the root wants to reduce in an order
 * of its own, so it recalls what they have logged. The answers have a channel to themselves, since the usual one may be
 * full of later operations.
 */
final class ValueRequests {
    static final int LANE = 1;

    final Communicator communicator;

    private final Channel channel;
    private final OperationLog log;

    /** By the root's rank: the recall that was last heard, and the answer to it, from when that begins. */
    private final Map<Integer, Long> heard = new HashMap<>();

    private final Map<Integer, @Nullable Execution<?>> unanswered = new HashMap<>();

    ValueRequests(Channel channel, Communicator communicator, OperationLog log) {
        this.channel = channel;
        this.communicator = communicator;
        this.log = log;
    }

    void ask(int rank, long operation) {
        channel.link(rank).post(new Notice(0, 0, operation + 1), true);
    }

    /** Answers what has been asked, as far as this member has issued it. */
    boolean advance() {
        for (int root; (root = channel.nextNews()) != Channel.NO_NEWS; ) {
            long recall = channel.link(root).notice().recall();
            if (recall > heard.getOrDefault(root, 0L)) {
                heard.put(root, recall);
                unanswered.put(root, null);
            }
        }
        return !unanswered.isEmpty() && answer();
    }

    private boolean answer() {
        boolean moved = false;
        for (Map.Entry<Integer, @Nullable Execution<?>> recall : unanswered.entrySet()) {
            Entry entry = log.find(Objects.requireNonNull(heard.get(recall.getKey())) - 1);
            Slice<?> own = entry == null ? null : entry.sent();
            if (recall.getValue() == null && entry != null && own != null) {
                recall.setValue(send(recall.getKey(), entry, own));
            }
            moved |= recall.getValue() != null && recall.getValue().advance();
        }
        unanswered.values().removeIf(answer -> answer != null && answer.isDone());
        return moved;
    }

    private <A> Execution<A> send(int root, Entry entry, Slice<A> own) {
        Envelope envelope = Header.of(entry.operatorIndex, own, 0).envelope(entry.number);
        return communicator.start(envelope, own, Gather.elsewhere(own, root));
    }
}
