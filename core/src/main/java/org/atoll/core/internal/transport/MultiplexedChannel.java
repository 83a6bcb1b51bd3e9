package org.atoll.core.internal.transport;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;
import org.jspecify.annotations.Nullable;

/** A view's links, each on the connection to its peer. */
final class MultiplexedChannel implements Channel {
    final long id;
    final View view;

    private final Multiplexer multiplexer;
    private final int rank;
    private final @Nullable MultiplexedLink[] byRank;
    private final List<MultiplexedLink> links = new ArrayList<>();
    private final Deque<MultiplexedLink> news = new ArrayDeque<>();
    private boolean closed;

    MultiplexedChannel(Multiplexer multiplexer, long id, View view, int rank) {
        this.multiplexer = multiplexer;
        this.id = id;
        this.view = view;
        this.rank = Objects.checkIndex(rank, view.size());
        byRank = new MultiplexedLink[view.size()];
    }

    @Override
    public MultiplexedLink link(int peer) {
        MultiplexedLink link = byRank[peer];
        return link != null ? link : addLink(peer);
    }

    @Override
    public List<MultiplexedLink> links() {
        return links;
    }

    @Override
    public int nextNews() {
        MultiplexedLink link = news.poll();
        if (link == null) {
            return NO_NEWS;
        }
        link.newsTaken();
        return link.peer();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            for (MultiplexedLink link : links) {
                link.close();
            }
        }
    }

    /** Returns the link to that attempt, or null if it is not another member or the channel is closed. */
    @Nullable
    MultiplexedLink linkTo(Member peer) {
        int found = view.rankOf(peer.task());
        boolean member = found >= 0 && view.members().get(found).from(0).equals(peer);
        return member && found != rank && !closed ? link(found) : null;
    }

    /** Returns how many other members share this one's host. */
    int neighbours() {
        String host = view.members().get(rank).address().host();
        return (int) view.members().stream()
                        .filter(member -> member.address().host().equals(host))
                        .count()
                - 1;
    }

    void announce(MultiplexedLink link) {
        news.add(link);
    }

    void report(int peer, boolean reconnected, String cause) {
        if (reconnected) {
            multiplexer.monitor.reset(view, view.members().get(peer), cause);
        } else {
            multiplexer.monitor.unreachable(view, view.members().get(peer), cause);
        }
    }

    private MultiplexedLink addLink(int peer) {
        if (peer == rank || closed) {
            throw new IllegalStateException("Rank " + rank + " has no link to rank " + peer);
        }
        MultiplexedLink link =
                multiplexer.connection(view.members().get(peer).from(0)).linkFor(id, view.number());
        byRank[peer] = link;
        links.add(link);
        link.attach(this, peer);
        return link;
    }
}
