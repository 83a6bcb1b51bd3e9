package org.atoll.core.internal.group;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;

/** The members that a call involves, in one view: all of them, or a sub-group. It holds nothing that must be freed. */
final class Scope {
    static final long WHOLE_GROUP = 0;

    /** Runs its calls. */
    final CallRouter router;

    /** The same on all its members, who work it out alone. Even its low half is 0 only for the whole group. */
    final long id;

    /** Its members, in its own rank order. */
    final View view;

    /** Each member's rank in the whole view. */
    final int[] ranks;

    final Participants participants;

    private final Topology topology;
    private final String suffix;
    private final AtomicLong collectives = new AtomicLong();

    private Scope(
            CallRouter router,
            long id,
            String suffix,
            View view,
            int[] ranks,
            int rank,
            Topology topology,
            int chunkBytes) {
        this.router = router;
        this.id = id;
        this.suffix = suffix;
        this.view = view;
        this.ranks = ranks;
        this.topology = topology;
        participants = new Participants(view, IntStream.range(0, ranks.length).toArray(), rank, topology, chunkBytes);
    }

    static Scope whole(CallRouter router, View view, int rank, Topology topology, int chunkBytes) {
        int[] ranks = IntStream.range(0, view.size()).toArray();
        return new Scope(router, WHOLE_GROUP, "", view, ranks, rank, topology, chunkBytes);
    }

    /** Returns the sub-group that the latest collective has made of these members, who are in their new order. */
    Scope child(int color, int[] members) {
        List<Member> chosen =
                Arrays.stream(members).mapToObj(view.members()::get).toList();
        return new Scope(
                router,
                mix(mix(id + nextNumber()) + color) | 1,
                " in the sub-group of color " + color,
                new View(view.group(), view.number(), chosen),
                Arrays.stream(members).map(member -> ranks[member]).toArray(),
                indexOf(members, rank()),
                topology,
                participants.chunkBytes);
    }

    int rank() {
        return participants.rank();
    }

    int size() {
        return ranks.length;
    }

    int rankOf(int rankInView) {
        return indexOf(ranks, rankInView);
    }

    boolean isWhole() {
        return id == WHOLE_GROUP;
    }

    /** Returns the number of the next collective. A blocking one counts when it ends, and any other when it starts. */
    long nextNumber() {
        return collectives.get();
    }

    void countCollective() {
        collectives.setRelease(collectives.getPlain() + 1);
    }

    /** Returns the words that follow the name of a call. */
    String suffix() {
        return suffix;
    }

    int member(int rank) {
        if (rank < 0 || rank >= size()) {
            throw new IllegalArgumentException("A group of " + size() + " has no rank " + rank);
        }
        return rank;
    }

    int other(int rank) {
        if (rank == rank()) {
            throw new IllegalArgumentException("Rank " + rank + " cannot send to itself, or receive from itself");
        }
        return member(rank);
    }

    private static int indexOf(int[] values, int value) {
        return IntStream.range(0, values.length)
                .filter(i -> values[i] == value)
                .findFirst()
                .orElse(-1);
    }

    /** Spreads every bit over the whole word. Equal seeds give equal numbers. */
    private static long mix(long value) {
        return new SplittableRandom(value).nextLong();
    }
}
