package org.atoll.core.internal.group;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.jspecify.annotations.Nullable;

/** What {@link Group#async} returns. */
final class AsyncCalls implements AsyncGroup {
    private final ScopedGroup group;

    AsyncCalls(ScopedGroup group) {
        this.group = group;
    }

    @Override
    public CompletableFuture<Void> barrier() {
        return start(Collectives.barrier(group.scope()));
    }

    @Override
    public <A> CompletableFuture<Void> broadcast(Slice<A> values, int root) {
        return start(Collectives.broadcast(group.scope(), Kind.BROADCAST, values, root));
    }

    @Override
    public <A> CompletableFuture<Void> reduce(Slice<A> values, Op op, int root) {
        return start(Collectives.reduce(group.scope(), values, op, root));
    }

    @Override
    public <A> CompletableFuture<Void> allReduce(Slice<A> values, Op op) {
        return start(Collectives.allReduce(group.scope(), values, op));
    }

    @Override
    public CompletableFuture<Void> allReduce(Sums sums) {
        Objects.requireNonNull(sums, "An allReduce needs Sums");
        Scope scope = group.scope();
        Consumer<Sums> record = group.owner().recorder().expectSums(scope);
        // The sums are in no slice, and their lengths are compared within the call.
        CallSpec<?> spec = Collectives.barrier(scope).madeFor(Purpose.SUMS);
        return group.owner()
                .start(spec, path -> new SumsOperation(scope, sums, path, () -> record.accept(sums)), done -> null);
    }

    @Override
    public <A> CompletableFuture<Void> scatter(@Nullable Slice<A> all, Slice<A> mine, int root) {
        return start(Collectives.scatter(group.scope(), all, mine, root));
    }

    @Override
    public <A> CompletableFuture<Void> gather(Slice<A> mine, @Nullable Slice<A> all, int root) {
        return start(Collectives.gather(group.scope(), Kind.GATHER, mine, all, root));
    }

    @Override
    public <A> CompletableFuture<Void> allGather(Slice<A> mine, Slice<A> all) {
        return start(Collectives.allGather(group.scope(), Kind.ALL_GATHER, mine, all));
    }

    @Override
    public <A> CompletableFuture<Void> scan(Slice<A> values, Op op) {
        return start(Collectives.scan(group.scope(), values, op));
    }

    @Override
    public <A> CompletableFuture<Void> reduceScatter(Slice<A> all, Slice<A> mine, Op op) {
        return start(Collectives.reduceScatter(group.scope(), all, mine, op));
    }

    @Override
    public <A> CompletableFuture<Void> allToAll(Slice<A> outgoing, Slice<A> incoming) {
        return start(Collectives.allToAll(group.scope(), Kind.ALL_TO_ALL, outgoing, incoming));
    }

    @Override
    public <A> CompletableFuture<Void> send(Slice<A> values, int to, int tag) {
        CallSpec<A> spec = Messages.send(group.scope(), values, to, tag);
        if (spec.input() != null) {
            group.owner().contribute("send");
        }
        return start(spec);
    }

    @Override
    public <A> CompletableFuture<Integer> receive(Slice<A> values, int from, int tag) {
        Scope scope = group.scope();
        CallSpec<A> spec = Messages.receive(scope, values, from, tag);
        return group.owner().start(spec, path -> path.apply(spec), done -> Messages.sender(scope, done));
    }

    private CompletableFuture<Void> start(CallSpec<?> spec) {
        return group.owner().start(spec, path -> path.apply(spec), done -> null);
    }
}
