package org.atoll.core.internal.group;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.jspecify.annotations.Nullable;

/** What {@link Group#async} returns. */
final class AsyncCalls implements AsyncGroup {
    private static final Collectives<CallFuture<Void>> STARTING = new Collectives<>(new Collectives.Runner<>() {
        @Override
        public <A> CallFuture<Void> run(Scope scope, Signature signature, Slice<A> values, Schedule<A> schedule) {
            return start(new OpenCall(scope, signature.asAsync(), values, schedule), call -> null);
        }
    });

    private final Supplier<Scope> scope;

    AsyncCalls(Supplier<Scope> scope) {
        this.scope = scope;
    }

    @Override
    public CompletableFuture<Void> barrier() {
        return STARTING.barrier(scope.get());
    }

    @Override
    public <A> CompletableFuture<Void> broadcast(Slice<A> values, int root) {
        return STARTING.broadcast(scope.get(), Kind.BROADCAST, values, root);
    }

    @Override
    public <A> CompletableFuture<Void> reduce(Slice<A> values, Op op, int root) {
        return STARTING.reduce(scope.get(), values, op, root);
    }

    @Override
    public <A> CompletableFuture<Void> allReduce(Slice<A> values, Op op) {
        return STARTING.allReduce(scope.get(), values, op);
    }

    @Override
    public CompletableFuture<Void> allReduce(Sums sums) {
        Objects.requireNonNull(sums, "An allReduce needs Sums");
        Scope members = scope.get();
        CompoundCalls calls = members.context.compoundCalls;
        calls.awaitRoom();
        Consumer<Sums> record = members.context.recorder.expectSums(members);
        return calls.start(STARTING.madeFor(Purpose.SUMS).barrier(members), members, own -> {
            own.allReduce(sums);
            record.accept(sums);
        });
    }

    @Override
    public <A> CompletableFuture<Void> scatter(@Nullable Slice<A> all, Slice<A> mine, int root) {
        return STARTING.scatter(scope.get(), all, mine, root).using(all);
    }

    @Override
    public <A> CompletableFuture<Void> gather(Slice<A> mine, @Nullable Slice<A> all, int root) {
        return STARTING.gather(scope.get(), Kind.GATHER, mine, all, root).using(all);
    }

    @Override
    public <A> CompletableFuture<Void> allGather(Slice<A> mine, Slice<A> all) {
        return STARTING.allGather(scope.get(), Kind.ALL_GATHER, mine, all).using(mine);
    }

    @Override
    public <A> CompletableFuture<Void> reduceScatter(Slice<A> all, Slice<A> mine, Op op) {
        return STARTING.reduceScatter(scope.get(), all, mine, op).using(mine);
    }

    @Override
    public <A> CompletableFuture<Void> allToAll(Slice<A> outgoing, Slice<A> incoming) {
        return STARTING.allToAll(scope.get(), outgoing, incoming).using(incoming);
    }

    @Override
    public <A> CompletableFuture<Void> send(Slice<A> values, int to, int tag) {
        return start(OpenCall.send(scope.get(), values, to, tag), call -> null);
    }

    @Override
    public <A> CompletableFuture<Integer> receive(Slice<A> values, int from, int tag) {
        return start(OpenCall.receive(scope.get(), values, from, tag), OpenCall::sender);
    }

    private static <T> CallFuture<T> start(OpenCall call, Function<OpenCall, @Nullable T> result) {
        CallFuture<T> future = CallFuture.of(call, result);
        call.scope.context.openCalls.start(call);
        return future;
    }
}
