package org.atoll.core.internal.group;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Collectives on arrays whose lengths only their senders know. One moves the lengths and a second the bytes, except in
 * an all-to-all, where each array is a message that tells its own length.
 */
final class ByteArrays {
    /** Makes a blocking call. */
    private final Consumer<CallSpec<?>> run;

    ByteArrays(Consumer<CallSpec<?>> run) {
        this.run = run;
    }

    byte[] broadcast(Scope scope, byte @Nullable [] bytes, int root) {
        boolean sends = scope.member(root) == scope.rank();
        byte[] own = sends ? Objects.requireNonNull(bytes, "The root needs bytes to broadcast") : new byte[0];
        Slice<int[]> length = length(own);
        run.accept(Collectives.broadcast(scope, Kind.BROADCAST_BYTES, length, root));
        byte[] result = sends ? own : new byte[total(scope, length.array(), index -> root)];
        run.accept(Collectives.broadcast(scope, Kind.BROADCAST_BYTES, Slice.of(result), root));
        return result;
    }

    List<byte[]> gather(Scope scope, byte[] mine, int root) {
        int[] lengths = new int[scope.size()];
        run.accept(Collectives.gather(scope, Kind.GATHER_BYTES, length(mine), Slice.of(lengths), root));
        Slice<byte[]> all = root == scope.rank() ? room(scope, lengths) : null;
        run.accept(Collectives.gather(scope, Kind.GATHER_BYTES, Slice.of(mine), all, root));
        return all == null ? List.of() : blocks(all, scope.size());
    }

    List<byte[]> allGather(Scope scope, byte[] mine) {
        int[] lengths = new int[scope.size()];
        run.accept(Collectives.allGather(scope, Kind.ALL_GATHER_BYTES, length(mine), Slice.of(lengths)));
        Slice<byte[]> all = room(scope, lengths);
        run.accept(Collectives.allGather(scope, Kind.ALL_GATHER_BYTES, Slice.of(mine), all));
        return blocks(all, scope.size());
    }

    /** No array is copied on the way, since these may hold a large part of a member's heap. */
    List<byte[]> allToAll(Scope scope, Kind kind, List<byte[]> outgoing) {
        if (outgoing.size() != scope.size()) {
            throw new IllegalArgumentException("An all-to-all in a group of " + scope.size()
                    + " needs one entry for each rank, but has " + outgoing.size());
        }
        outgoing.forEach(ByteArrays::checkLength);
        byte[][] incoming = new byte[scope.size()][];
        long[] total = {0};
        CallSpec<byte[]> exchange = Collectives.allToAllBytes(scope, kind, outgoing, (sender, length) -> {
            total[0] += Integer.toUnsignedLong(length);
            if (total[0] > Group.MAX_BYTES) {
                throw pastTheLimit(scope, length, sender);
            }
            incoming[sender] = new byte[length];
            return incoming[sender];
        });
        outgoing.forEach(bytes -> scope.router.open.checkApart(exchange.reading(Slice.of(bytes))));
        run.accept(exchange);
        return List.of(incoming);
    }

    private static Slice<int[]> length(byte[] own) {
        checkLength(own);
        return Slice.of(new int[] {own.length});
    }

    private static void checkLength(byte[] own) {
        if (own.length > Group.MAX_BYTES) {
            throw new IllegalArgumentException(own.length + " bytes are past the limit of " + Group.MAX_BYTES);
        }
    }

    private static Slice<byte[]> room(Scope scope, int[] lengths) {
        return Slice.of(new byte[total(scope, lengths, index -> index)]).split(lengths);
    }

    /** A refusal leaves the members between the two collectives, so it ends the view for this one. */
    private static int total(Scope scope, int[] lengths, IntUnaryOperator sender) {
        long total = 0;
        for (int i = 0; i < lengths.length; i++) {
            total += Integer.toUnsignedLong(lengths[i]);
            if (total > Group.MAX_BYTES) {
                GroupException refusal = pastTheLimit(scope, lengths[i], sender.applyAsInt(i));
                scope.router.fail(refusal);
                throw refusal;
            }
        }
        return (int) total;
    }

    private static GroupException pastTheLimit(Scope scope, int length, int sender) {
        return new GroupException("The " + length + " bytes of "
                + scope.view.tasks().get(sender) + " take the call past its limit of " + Group.MAX_BYTES);
    }

    private static List<byte[]> blocks(Slice<byte[]> all, int size) {
        return IntStream.range(0, size)
                .mapToObj(rank -> ElementType.copyOf(all.block(rank, size)).array())
                .toList();
    }
}
