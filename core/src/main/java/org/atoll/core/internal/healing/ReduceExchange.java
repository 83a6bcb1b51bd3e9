package org.atoll.core.internal.healing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.collective.Reduce;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/**
 * Values go up to the root, which adds none: as a pipeline if the function is element-wise, combined whole along the
 * tree if it is not, and directly in a gather. A result is made of one view's messages alone, so it includes exactly
 * that view's members.
 *
 * <p>A member reads its children only once its own program has come this far, and one at a time. Until then their
 * credit holds them back, so its memory does not depend on how far they have run ahead.
 */
final class ReduceExchange extends Exchange {
    private final List<Slice<?>> parts = new ArrayList<>();
    private boolean direct;
    private boolean pipelining;

    ReduceExchange(Replay replay, Entry entry, Participants group, int root) {
        super(replay, entry, group, root);
        direct = entry.operator.flow() == Flow.GATHER;
    }

    @Override
    void begin() {
        whenIssued(call -> {
            if (call instanceof Call.Send send) {
                contribute(send.value());
            } else if (entry.needsDelivery()) {
                collect(((Call.Receive) call).uncombined());
            }
        });
    }

    @Override
    IntStream awaited() {
        int[] children = node(root).children();
        return missing(children, pipelining ? children.length : parts.size(), this::node);
    }

    /** The root has no value of its own, and takes the length from its first child. */
    @Override
    int lengthOwner() {
        return pipelining ? node(root).children()[0] : super.lengthOwner();
    }

    private void contribute(Slice<?> own) {
        if (entry.operator.elementWise() != null) {
            pipeline(own, () -> {});
        } else {
            int parent = node(group.rank()).parent();
            receiveParts(() -> combine(own, parts, part -> send(parent, header(part), part, () -> {})));
        }
    }

    private void collect(boolean uncombined) {
        int[] children = node(root).children();
        boolean elementWise = entry.operator.elementWise() != null;
        direct |= uncombined;
        if (uncombined && (elementWise || children.length < group.size() - 1)) {
            communicator = replay.recalls.communicator;
            Arrays.stream(node(root).children()).forEach(rank -> replay.recalls.ask(rank, entry.number));
        } else if (elementWise && children.length > 0) {
            // A child's first message shows that all below it have issued the operation.
            forEach(
                    children,
                    0,
                    (child, next) -> peek(child, header -> next.run()),
                    () -> collectPipelined(children[0]));
            return;
        }
        receiveParts(() -> deliver(parts));
    }

    private void collectPipelined(int child) {
        Slice<?> result = replay.header(communicator.inbox(child)).allocate();
        pipelining = true;
        pipeline(result, () -> deliver(List.of(result)));
    }

    private <A> void pipeline(Slice<A> values, Runnable then) {
        Op op = Objects.requireNonNull(entry.operator.elementWise());
        runRooted(header(values), values, part -> Reduce.schedule(group, part, op, root, false), then);
    }

    private void receiveParts(Runnable then) {
        PerRank receivePart = (child, next) -> receive(child, (header, part) -> {
            parts.add(part);
            next.run();
        });
        forEach(node(group.rank()).children(), 0, receivePart, then);
    }

    private void deliver(List<Slice<?>> values) {
        entry.deliver(new Delivery(replay.tasks(group.ranks().filter(rank -> rank != root)), values));
    }

    private Participants.Node node(int rank) {
        return direct ? group.star(root, rank) : group.tree(root, rank);
    }
}
