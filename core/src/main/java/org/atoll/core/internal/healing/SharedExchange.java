package org.atoll.core.internal.healing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.AllReduce;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.operators.Slice;

/**
 * Values go up to the first member, and the result comes down the tree. Any member may die, the first one too.
 *
 * <p>A result that some survivor holds must stay the result. So in a new view such a member sends the result up in
 * place of its part, and so does everyone above it: a result is computed only in a view in which nobody has one.
 *
 * <p>Long arrays with an element-wise function go up and down as empty messages, which only establish that. Then all
 * run the same allreduce as a {@code Group} does.
 */
final class SharedExchange extends Exchange {
    private final boolean gathers;
    private final List<Slice<?>> parts = new ArrayList<>();
    private int childrenHeard;

    SharedExchange(Replay replay, Entry entry, Participants group, int root) {
        super(replay, entry, group, root);
        gathers = entry.operator.flow() == Flow.ALL_GATHER;
    }

    @Override
    void begin() {
        whenIssued(call -> {
            entry.participantsByView.put(replay.view.number(), replay.tasks(group.ranks()));
            forEach(node(group.rank()).children(), 0, this::hear, group.rank() == root ? this::decide : this::sendUp);
        });
    }

    @Override
    IntStream awaited() {
        int[] children = node(group.rank()).children();
        boolean collecting = group.rank() == root || childrenHeard < children.length;
        return collecting ? missing(children, childrenHeard, this::node) : IntStream.of(root);
    }

    private void hear(int child, Runnable then) {
        Runnable heard = () -> {
            childrenHeard++;
            then.run();
        };
        peek(child, header -> {
            boolean isPart = header.resultView() == 0;
            // An element-wise part must have this member's own length, so it is received under this member's header.
            Header expected = isPart && entry.operator.elementWise() != null ? header(own()) : header;
            Slice<?> value = isPart && pipelines() ? own().range(0, 0) : expected.allocate();
            receive(child, expected, value, () -> {
                if (isPart) {
                    parts.add(value);
                } else {
                    deliver(value, header.resultView());
                }
                heard.run();
            });
        });
    }

    private void sendUp() {
        int parent = node(group.rank()).parent();
        if (entry.delivery != null) {
            send(parent, resultHeader(), result(), this::awaitDecision);
        } else if (pipelines()) {
            send(parent, header(own()), own().range(0, 0), this::awaitDecision);
        } else {
            combine(own(), parts, part -> send(parent, header(part), part, this::awaitDecision));
        }
    }

    private void decide() {
        if (entry.delivery != null) {
            broadcast(resultHeader(), result(), () -> {});
        } else if (pipelines()) {
            startPipeline();
        } else if (gathers) {
            parts.add(0, own());
            announce(Slice.of(
                    PackedArrays.pack(parts.stream().map(PackedArrays::bytes).toList())));
        } else {
            combine(own(), parts, this::announce);
        }
    }

    private void announce(Slice<?> result) {
        deliver(result, replay.view.number());
        decide();
    }

    private void awaitDecision() {
        parts.clear();
        peek(group.tree(root, group.rank()).parent(), header -> {
            if (header.resultView() == 0) {
                startPipeline();
            } else {
                Slice<?> result = header.allocate();
                broadcast(header, result, () -> deliver(result, header.resultView()));
            }
        });
    }

    private void startPipeline() {
        broadcast(header(own()), own().range(0, 0), () -> allReduce(ElementType.copyOf(own())));
    }

    private <A> void allReduce(Slice<A> values) {
        Schedule<A> schedule = AllReduce.schedule(group, values, Objects.requireNonNull(entry.operator.elementWise()));
        run(header(values), values, schedule, () -> deliver(values, replay.view.number()));
    }

    /** A result has a value from every participant of its view, so this member has played that view too. */
    private void deliver(Slice<?> result, int view) {
        if (entry.needsDelivery()) {
            entry.resultView = view;
            entry.deliver(new Delivery(Objects.requireNonNull(entry.participantsByView.get(view)), List.of(result)));
        }
    }

    private boolean pipelines() {
        return entry.operator.elementWise() != null && group.isLong(own());
    }

    private Slice<?> own() {
        return Objects.requireNonNull(entry.sent());
    }

    private Slice<?> result() {
        return Objects.requireNonNull(entry.delivery).values().get(0);
    }

    private Header resultHeader() {
        return Header.of(entry.operatorIndex, result(), entry.resultView);
    }

    private Participants.Node node(int rank) {
        return gathers ? group.star(root, rank) : group.tree(root, rank);
    }
}
