package org.atoll.core.internal.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Link;
import org.atoll.core.internal.transport.Notice;
import org.atoll.core.internal.transport.Window;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;
import org.jspecify.annotations.Nullable;

/** A real channel, whose traffic the invariants see and a mutation may change. */
final class ObservedChannel implements Channel {
    private final SimulatedTask task;
    private final Channel real;
    /** The view that the real channel was opened for. Only a mutation makes it differ from the member's. */
    private final View opened;

    private final View view;
    private final int rank;
    private final int lane;
    private final @Nullable ObservedLink[] byRank;
    private final List<Link> links = new ArrayList<>();

    private int realLinksSeen;

    ObservedChannel(SimulatedTask task, View view, int rank, int lane) {
        this(task, task.process.multiplexer.channel(view, rank, lane), view, view, rank, lane);
    }

    private ObservedChannel(SimulatedTask task, Channel real, View opened, View view, int rank, int lane) {
        this.opened = opened;
        this.task = task;
        this.real = real;
        this.view = view;
        this.rank = rank;
        this.lane = lane;
        byRank = new ObservedLink[view.size()];
    }

    /** Returns the same links, with all that they hold, for a later view; or null if that has a newcomer. */
    @Nullable
    ObservedChannel reusedFor(View next, int nextRank) {
        boolean subset = opened.members().containsAll(next.members());
        return subset ? new ObservedChannel(task, real, opened, next, nextRank, lane) : null;
    }

    @Override
    public Link link(int peer) {
        if (byRank[peer] == null) {
            byRank[peer] = new ObservedLink(real.link(translate(peer, view, opened)), peer);
        }
        return byRank[peer];
    }

    @Override
    public List<? extends Link> links() {
        while (realLinksSeen < real.links().size()) {
            int peer = translate(real.links().get(realLinksSeen++).peer(), opened, view);
            if (peer >= 0) {
                links.add(link(peer));
            }
        }
        return links;
    }

    @Override
    public int nextNews() {
        for (int peer; (peer = real.nextNews()) != NO_NEWS; ) {
            if (translate(peer, opened, view) >= 0) {
                return translate(peer, opened, view);
            }
        }
        return NO_NEWS;
    }

    @Override
    public void close() {
        real.close();
    }

    /** Returns whether this member has written only a part of some message. */
    boolean isInMidMessage() {
        return Arrays.stream(byRank).anyMatch(link -> link != null && link.outgoing.isInMidMessage());
    }

    private static int translate(int rank, View from, View to) {
        return from.number() == to.number()
                ? rank
                : to.members().indexOf(from.members().get(rank));
    }

    private final class ObservedLink implements Link {
        private final int peer;
        private final Link link;
        private final MessageStream outgoing;
        private final MessageStream incoming;
        private Window lent = Window.EMPTY;
        private int lentFrom;

        ObservedLink(Link link, int peer) {
            this.link = link;
            this.peer = peer;
            outgoing = task.simulation.stream(new MessageStream.Key(view.number(), lane, rank, peer));
            incoming = task.simulation.stream(new MessageStream.Key(view.number(), lane, peer, rank));
        }

        @Override
        public int peer() {
            return peer;
        }

        @Override
        public void connect() {
            link.connect();
        }

        @Override
        public Window output() {
            return lend(link.output());
        }

        @Override
        public boolean flush() {
            if (lent.position() > lentFrom) {
                outgoing.sent += lent.position() - lentFrom;
                if (task instanceof NamedTask) {
                    outgoing.followEnvelopes(lent.bytes(), lentFrom, lent.position(), task);
                } else if (lane > 0 && task.simulation.mutation == Mutation.CROSSED_CALLS) {
                    outgoing.crossOffers(lent.bytes(), lentFrom, lent.position());
                }
                task.simulation.invariants.sent(outgoing, view.size());
            }
            lend(Window.EMPTY);
            return link.flush();
        }

        @Override
        public Window input() {
            return lend(link.input());
        }

        @Override
        public void release() {
            incoming.read += lent.position() - lentFrom;
            lend(Window.EMPTY);
            link.release();
        }

        @Override
        public boolean hasInput() {
            return link.hasInput();
        }

        @Override
        public void expect(long bytes) {
            // A reader may promise while it holds the window; the link counts from the window's start.
            incoming.expected = Math.max(incoming.expected, incoming.read + bytes);
            link.expect(bytes);
        }

        @Override
        public void post(Notice notice, boolean urgent) {
            if (task instanceof GroupTask) {
                if (task.simulation.mutation == Mutation.LOST_WAKE_UP) {
                    return;
                }
                task.simulation.happened.add("wake-up in shared memory");
                Member sleeper = view.members().get(peer);
                task.simulation
                        .tasks
                        .get(new AttemptId(sleeper.task(), sleeper.attempt()))
                        .process
                        .expectWakeUp();
            }
            link.post(task.posted(notice), urgent);
        }

        @Override
        public Notice notice() {
            return link.notice();
        }

        private Window lend(Window window) {
            lent = window;
            lentFrom = window.position();
            return window;
        }
    }
}
