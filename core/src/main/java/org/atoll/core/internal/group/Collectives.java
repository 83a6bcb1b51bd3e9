package org.atoll.core.internal.group;

import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.atoll.core.internal.collective.AllGather;
import org.atoll.core.internal.collective.AllReduce;
import org.atoll.core.internal.collective.AllToAll;
import org.atoll.core.internal.collective.Broadcast;
import org.atoll.core.internal.collective.Gather;
import org.atoll.core.internal.collective.MergingAllReduce;
import org.atoll.core.internal.collective.Reduce;
import org.atoll.core.internal.collective.ReduceScatter;
import org.atoll.core.internal.collective.Scan;
import org.atoll.core.internal.collective.Scatter;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of each collective, and chooses its signature and its schedule. */
final class Collectives {
    /** A barrier is an allreduce of this: empty messages are still sent, so each member hears from every other. */
    private static final Slice<byte[]> NOTHING = Slice.of(new byte[0]);

    private static final Slice<long[]> NO_WORDS = Slice.of(new long[0]);

    private static final int NONE = Signature.NONE;

    private static final Signature MERGE_SUMS =
            Signature.of(Kind.ALL_REDUCE, NO_WORDS, null, NONE, NONE, 0).madeFor(Purpose.SUMS);

    private Collectives() {}

    static CallSpec<?> barrier(Scope scope) {
        Signature signature = Signature.of(Kind.BARRIER, NOTHING, null, NONE, 0, 0);
        return new CallSpec<>(
                scope, signature, NOTHING, null, null, AllReduce.schedule(scope.participants, NOTHING, Op.SUM));
    }

    static <A> CallSpec<A> broadcast(Scope scope, Kind kind, Slice<A> values, int root) {
        Signature signature = Signature.of(kind, values, null, scope.member(root), values.length(), 0);
        Schedule<A> schedule = Broadcast.schedule(scope.participants, values, root);
        return new CallSpec<>(scope, signature, values, values, root == scope.rank() ? null : values, schedule);
    }

    static <A> CallSpec<A> reduce(Scope scope, Slice<A> values, Op op, int root) {
        Signature signature = Signature.of(Kind.REDUCE, values, required(op), scope.member(root), values.length(), 0);
        Schedule<A> schedule = Reduce.schedule(scope.participants, values, op, root, true);
        return new CallSpec<>(scope, signature, values, values, root == scope.rank() ? values : null, schedule);
    }

    static <A> CallSpec<A> allReduce(Scope scope, Slice<A> values, Op op) {
        return allReduce(scope, Kind.ALL_REDUCE, values, op);
    }

    static <A> CallSpec<A> allReduce(Scope scope, Kind kind, Slice<A> values, Op op) {
        Signature signature = Signature.of(kind, values, required(op), NONE, values.length(), 0);
        return new CallSpec<>(
                scope, signature, values, values, values, AllReduce.schedule(scope.participants, values, op));
    }

    /** The first collective of an allreduce of sums. Its messages are in no slice, and differ in length. */
    static CallSpec<long[]> mergeSums(Scope scope, MergingAllReduce merging) {
        return new CallSpec<>(scope, MERGE_SUMS, NO_WORDS, null, null, merging.schedule());
    }

    static <A> CallSpec<A> scan(Scope scope, Slice<A> values, Op op) {
        Signature signature = Signature.of(Kind.SCAN, values, required(op), NONE, values.length(), 0);
        return new CallSpec<>(scope, signature, values, values, values, Scan.schedule(scope.participants, values, op));
    }

    static <A> CallSpec<A> scatter(Scope scope, @Nullable Slice<A> all, Slice<A> mine, int root) {
        Signature signature = Signature.of(Kind.SCATTER, mine, null, scope.member(root), NONE, 0);
        Schedule<A> schedule = root == scope.rank()
                ? Scatter.atRoot(scope.participants, withOwnBlock(scope, all, mine), mine)
                : Scatter.elsewhere(mine, root);
        return new CallSpec<>(scope, signature, mine, root == scope.rank() ? all : null, mine, schedule);
    }

    static <A> CallSpec<A> gather(Scope scope, Kind kind, Slice<A> mine, @Nullable Slice<A> all, int root) {
        Signature signature = Signature.of(kind, mine, null, scope.member(root), NONE, 0);
        Schedule<A> schedule = root == scope.rank()
                ? Gather.atRoot(scope.participants, mine, withOwnBlock(scope, all, mine))
                : Gather.elsewhere(mine, root);
        return new CallSpec<>(scope, signature, mine, mine, root == scope.rank() ? all : null, schedule);
    }

    static <A> CallSpec<A> allGather(Scope scope, Kind kind, Slice<A> mine, Slice<A> all) {
        int split = Blocks.hash(withOwnBlock(scope, all, mine), scope.size());
        Signature signature = Signature.of(kind, all, null, NONE, all.length(), split);
        return new CallSpec<>(scope, signature, all, mine, all, AllGather.schedule(scope.participants, mine, all));
    }

    static <A> CallSpec<A> reduceScatter(Scope scope, Slice<A> all, Slice<A> mine, Op op) {
        int split = Blocks.hash(withOwnBlock(scope, all, mine), scope.size());
        Signature signature = Signature.of(Kind.REDUCE_SCATTER, all, required(op), NONE, all.length(), split);
        Schedule<A> schedule = ReduceScatter.schedule(scope.participants, all, mine, op);
        return new CallSpec<>(scope, signature, all, all, mine, schedule);
    }

    static <A> CallSpec<A> allToAll(Scope scope, Kind kind, Slice<A> outgoing, Slice<A> incoming) {
        Blocks.checkApartOrSame(outgoing, incoming, scope.size());
        withOwnBlock(scope, incoming, outgoing.block(scope.rank(), scope.size()));
        Signature signature = Signature.of(kind, outgoing, null, NONE, NONE, 0);
        Schedule<A> schedule = AllToAll.schedule(scope.participants, outgoing, incoming);
        return new CallSpec<>(scope, signature, outgoing, outgoing, incoming, schedule);
    }

    /** Moves blocks that lie in arrays of their own. The caller checks that no open call uses those. */
    static CallSpec<byte[]> allToAllBytes(
            Scope scope, Kind kind, List<byte[]> outgoing, BiFunction<Integer, Integer, byte[]> room) {
        Signature signature = Signature.of(kind, NOTHING, null, NONE, NONE, 0);
        Schedule<byte[]> schedule = AllToAll.ofAnyLength(scope.participants, outgoing, room);
        return new CallSpec<>(scope, signature, NOTHING, null, null, schedule);
    }

    private static <A> Slice<A> withOwnBlock(Scope scope, @Nullable Slice<A> all, Slice<A> mine) {
        if (all == null) {
            throw new IllegalArgumentException("Rank " + scope.rank() + " needs the slice with every member's block");
        }
        Blocks.checkOwn(mine, all, scope.rank(), scope.size());
        return all;
    }

    private static Op required(Op op) {
        return Objects.requireNonNull(op, "A reduction needs an Op");
    }
}
