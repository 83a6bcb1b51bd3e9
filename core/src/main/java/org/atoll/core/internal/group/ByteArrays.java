package org.atoll.core.internal.group;

import java.util.ArrayList;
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

/** Collectives on arrays whose lengths only their senders know: one moves the lengths, and a second the bytes. */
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
        int[] lengths = outgoing.stream().mapToInt(ByteArrays::checkedLength).toArray();
        List<byte[]> incoming = new ArrayList<>();
        CallSpec<byte[]> exchange = Collectives.allToAllBytes(scope, kind, outgoing, incoming);
        outgoing.forEach(bytes -> scope.router.open.checkApart(exchange.reading(Slice.of(bytes))));
        run.accept(Collectives.allToAll(scope, kind, Slice.of(lengths), Slice.of(lengths)));
        total(scope, lengths, index -> index);
        for (int length : lengths) {
            incoming.add(new byte[length]);
        }
        run.accept(exchange);
        return List.copyOf(incoming);
    }

    private static Slice<int[]> length(byte[] own) {
        return Slice.of(new int[] {checkedLength(own)});
    }

    private static int checkedLength(byte[] own) {
        if (own.length > Group.MAX_BYTES) {
            throw new IllegalArgumentException(own.length + " bytes are past the limit of " + Group.MAX_BYTES);
        }
        return own.length;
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
                GroupException refusal = new GroupException("The " + lengths[i] + " bytes of "
                        + scope.view.tasks().get(sender.applyAsInt(i)) + " take the call past its limit of "
                        + Group.MAX_BYTES);
                scope.router.fail(refusal);
                throw refusal;
            }
        }
        return (int) total;
    }

    private static List<byte[]> blocks(Slice<byte[]> all, int size) {
        return IntStream.range(0, size)
                .mapToObj(rank -> ElementType.copyOf(all.block(rank, size)).array())
                .toList();
    }
}
