package org.atoll.core.internal.healing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Broadcast;
import org.atoll.core.internal.collective.Communicator;
import org.atoll.core.internal.collective.Execution;
import org.atoll.core.internal.collective.Gather;
import org.atoll.core.internal.collective.Inbox;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.collective.Scatter;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * A member's part in one operation during one view. The next view starts a new exchange on the same {@link Entry}.
 *
 * <p>An exchange waits for one thing at a time: a schedule, a peer's next header, or the user's reduce function. Each
 * method that begins such a wait takes what is to follow it, and the exchange is over when nothing does.
 */
abstract sealed class Exchange permits BroadcastExchange, ScatterExchange, ReduceExchange, SharedExchange {
    final Replay replay;
    final Entry entry;
    final Participants group;
    final int root;

    /** The channel that the next messages use. */
    Communicator communicator;

    private @Nullable Execution<?> execution;
    private @Nullable BooleanSupplier condition;
    private @Nullable Runnable next = this::begin;

    Exchange(Replay replay, Entry entry, Participants group, int root) {
        this.replay = replay;
        this.entry = entry;
        this.group = group;
        this.root = root;
        communicator = replay.communicator;
    }

    abstract void begin();

    /** Returns the ranks that must issue the operation before this member's call can return. */
    IntStream awaited() {
        return IntStream.of(root);
    }

    /** Returns the rank whose value has the length that this member expects of the others'. */
    int lengthOwner() {
        return group.rank();
    }

    /** Does what can be done at once, and returns whether that was anything. */
    final boolean advance() {
        boolean moved = false;
        while (true) {
            if (execution != null) {
                moved |= execution.advance();
                if (!execution.isDone()) {
                    return moved;
                }
                execution = null;
            }
            Runnable step = next;
            if (step == null || (condition != null && !condition.getAsBoolean())) {
                return moved;
            }
            next = null;
            condition = null;
            step.run();
            moved = true;
        }
    }

    final boolean isDone() {
        return execution == null && next == null;
    }

    /** Gives up an operation that every member has finished. A message that has begun to go out is still completed. */
    final void abandon() {
        next = null;
        if (execution != null) {
            execution.abandon();
        }
    }

    final void when(BooleanSupplier ready, Runnable then) {
        condition = ready;
        next = then;
    }

    final void whenIssued(Consumer<Call> then) {
        when(() -> entry.call != null, () -> then.accept(Objects.requireNonNull(entry.call)));
    }

    /** Waits for a peer's first message of this operation, and leaves it unread. */
    final void peek(int rank, Consumer<Header> then) {
        Inbox inbox = communicator.inbox(rank);
        when(() -> replay.isAt(inbox, entry), () -> then.accept(replay.header(inbox)));
    }

    final <A> void run(Header header, Slice<A> values, Schedule<A> schedule, Runnable then) {
        execution = communicator.start(header.envelope(entry.number), values, schedule);
        next = then;
    }

    final <A> void send(int rank, Header header, Slice<A> values, Runnable then) {
        run(header, values, Gather.elsewhere(values, rank), then);
    }

    final <A> void receive(int rank, Header header, Slice<A> values, Runnable then) {
        run(header, values, Scatter.elsewhere(values, rank), then);
    }

    /** Receives a whole value, of any length. */
    final void receive(int rank, BiConsumer<Header, Slice<?>> then) {
        peek(rank, header -> {
            Slice<?> value = header.allocate();
            receive(rank, header, value, () -> then.accept(header, value));
        });
    }

    /** Something that is done for a rank, and then runs what follows. */
    interface PerRank {
        void run(int rank, Runnable then);
    }

    /** Does something that waits, for each rank in turn. */
    final void forEach(int[] ranks, int from, PerRank action, Runnable then) {
        if (from == ranks.length) {
            then.run();
        } else {
            action.run(ranks[from], () -> forEach(ranks, from + 1, action, then));
        }
    }

    /**
     * Runs a rooted algorithm. The tree for a long payload depends on its length, which a receiver learns from its
     * first message, so an empty message goes ahead on the tree for short ones.
     */
    final <A> void runRooted(Header header, Slice<A> values, UnaryAlgorithm<A> algorithm, Runnable then) {
        Schedule<A> payload = algorithm.schedule(values);
        run(
                header,
                values,
                group.isLong(values) ? algorithm.schedule(values.range(0, 0)).then(payload) : payload,
                then);
    }

    /** A collective on one slice. */
    interface UnaryAlgorithm<A> {
        Schedule<A> schedule(Slice<A> values);
    }

    final <A> void broadcast(Header header, Slice<A> value, Runnable then) {
        runRooted(header, value, part -> Broadcast.schedule(group, part, root), then);
    }

    /** Applies the user's function, on a thread that does not hold the transport's lock. */
    final void combine(Slice<?> own, List<Slice<?>> others, Consumer<Slice<?>> then) {
        if (others.isEmpty()) {
            then.accept(own);
            return;
        }
        Operator.Combiner combiner = Objects.requireNonNull(entry.operator.combiner());
        FutureTask<Slice<?>> result = new FutureTask<>(() -> combiner.combine(own, others));
        replay.userCode.execute(result);
        when(result::isDone, () -> then.accept(outcome(result)));
    }

    /** Returns the header of a value that is not the result of a flow without a root. */
    final Header header(Slice<?> value) {
        return Header.of(entry.operatorIndex, value, 0);
    }

    /** Returns the ranks at and below those children whose messages have not begun to arrive. */
    final IntStream missing(int[] children, int received, IntFunction<Participants.Node> tree) {
        List<Integer> ranks = Arrays.stream(children, received, children.length)
                .filter(child -> !Replay.hasHeaderOf(communicator.inbox(child), entry))
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        for (int i = 0; i < ranks.size(); i++) {
            Arrays.stream(tree.apply(ranks.get(i)).children()).forEach(ranks::add);
        }
        return ranks.stream().mapToInt(rank -> rank);
    }

    private static Slice<?> outcome(Future<Slice<?>> result) {
        try {
            return result.get();
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof GroupException known ? known : new GroupException("A reduce failed", e);
        }
    }
}
