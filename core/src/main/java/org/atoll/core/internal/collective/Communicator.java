package org.atoll.core.internal.collective;

import java.util.HashMap;
import java.util.Map;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Link;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** What a member's executions on one channel share. It belongs to whichever thread holds the transport's lock. */
public final class Communicator {
    private final Channel channel;
    final Matcher matcher;
    final Traffic traffic;
    private final @Nullable Inbox[] inboxes;
    private final Map<ElementType<?>, Slice<?>> scratch;

    /** For each rank that a schedule names, that member's on the channel; null if they are the same. */
    private final int @Nullable [] ranks;

    public Communicator(Channel channel, int size, Matcher matcher, Traffic traffic) {
        this(channel, matcher, traffic, new Inbox[size], new HashMap<>(), null);
    }

    private Communicator(
            Channel channel,
            Matcher matcher,
            Traffic traffic,
            @Nullable Inbox[] inboxes,
            Map<ElementType<?>, Slice<?>> scratch,
            int @Nullable [] ranks) {
        this.channel = channel;
        this.matcher = matcher;
        this.traffic = traffic;
        this.inboxes = inboxes;
        this.scratch = scratch;
        this.ranks = ranks;
    }

    /** Returns the same links, for schedules whose rank {@code r} is the channel's {@code channelRanks[r]}. */
    public Communicator renumbered(int[] channelRanks, Matcher ownMatcher) {
        return new Communicator(channel, ownMatcher, traffic, inboxes, scratch, channelRanks);
    }

    public Inbox inbox(int member) {
        int rank = onChannel(member);
        Inbox inbox = inboxes[rank];
        if (inbox == null) {
            inbox = new Inbox(channel.link(rank), traffic);
            inboxes[rank] = inbox;
        }
        return inbox;
    }

    /** Begins a schedule whose arrays are of the same type as the given one. Nothing moves until it is advanced. */
    public <A> Execution<A> start(Envelope envelope, Slice<A> values, Schedule<A> schedule) {
        return new Execution<>(this, envelope, values, schedule);
    }

    Link link(int member) {
        return channel.link(onChannel(member));
    }

    private int onChannel(int member) {
        return ranks == null ? member : ranks[member];
    }

    <A> A scratch(ElementType<A> type, int length) {
        Slice<?> memory = scratch.get(type);
        if (memory == null || memory.length() < length) {
            memory = type.allocate(length);
            scratch.put(type, memory);
        }
        return type.cast(memory.array());
    }
}
