package org.atoll.core.internal.group;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Communicator;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;

/** The members that a call involves, in one view: all of them, or a sub-group. It holds nothing that must be freed. */
final class Scope {
    static final long WHOLE_GROUP = 0;

    final ViewContext context;

    /** The same on all its members, who work it out alone. Even its low half is 0 only for the whole group. */
    final long id;

    /** Its members, in its own rank order. */
    final View view;

    /** Each member's rank in the whole view. */
    final int[] ranks;

    final Participants participants;
    final Communicator communicator;

    private final String suffix;
    private final AtomicLong collectives = new AtomicLong();

    Scope(ViewContext context, long id, String suffix, int[] ranks, int rank, Communicator whole) {
        this.context = context;
        this.id = id;
        this.suffix = suffix;
        this.ranks = ranks;
        List<Member> members =
                Arrays.stream(ranks).mapToObj(context.view.members()::get).toList();
        view = new View(context.view.group(), context.view.number(), members);
        participants = new Participants(
                view, IntStream.range(0, ranks.length).toArray(), rank, context.topology, context.tuning.chunkBytes());
        communicator = whole.renumbered(ranks);
    }

    /** Returns the sub-group that the latest collective has made of these members, who are in their new order. */
    Scope child(int color, int[] members) {
        int[] inView = Arrays.stream(members).map(member -> ranks[member]).toArray();
        String place = " in the sub-group of color " + color;
        return new Scope(context, childId(color), place, inView, indexOf(members, rank()), communicator);
    }

    /** Returns the same members, with an order of calls that is the latest collective's own. */
    Scope duplicate() {
        return new Scope(context, childId(0), suffix, ranks, rank(), communicator);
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

    private long childId(int color) {
        return mix(mix(id + nextNumber()) + color) | 1;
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
