package org.atoll.core.internal.group;

import java.util.function.Supplier;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Operation;
import org.jspecify.annotations.Nullable;

/** A call that has begun, on any data path. It is changed under the transport's lock, and any thread may read it. */
final class Call {
    static final long NOT_AWAITED = Long.MIN_VALUE;

    final CallSpec<?> spec;
    final Scope scope;
    final Signature signature;

    /** Its place among its scope's collectives, if it is one. */
    final long number;

    final Operation operation;
    final long startNanos;

    /** Null for a blocking call. */
    @Nullable
    CallFuture<?> future;

    /** Whether the thread that waits for it will complete its future, which saves a hand-over. */
    boolean completedByWaiter;

    /** Since when the program has been blocked on it. */
    volatile long awaitedSinceNanos = NOT_AWAITED;

    /** The two ranks in the view that it waits for, packed so that a reader gets those of one moment. */
    private volatile long peers = Envelope.pack(Operation.NO_PEER, Operation.NO_PEER);

    private @Nullable Supplier<? extends Throwable> failure;
    private volatile boolean ended;

    Call(CallSpec<?> spec, long number, Operation operation, long startNanos) {
        this.spec = spec;
        this.number = number;
        this.operation = operation;
        this.startNanos = startNanos;
        scope = spec.scope();
        signature = spec.signature();
    }

    boolean isAsync() {
        return future != null;
    }

    Envelope envelope() {
        return signature.envelope(scope, number);
    }

    /** Does what can be done at once, and returns whether that was anything. */
    boolean advance() {
        boolean moved = operation.advance();
        long now = Envelope.pack(operation.sendingTo(), operation.receivingFrom());
        if (now != peers) {
            peers = now;
        }
        return moved;
    }

    /** Returns the rank that it awaits values from, and then the one that it waits to send to. Either may be none. */
    int[] awaitedRanks() {
        long both = peers;
        return new int[] {(int) both, Envelope.high(both)};
    }

    /** Returns whether it is the blocking collective of the whole group that the member has yet to count. */
    boolean holdsUpCount() {
        return signature.collective() && scope.isWhole() && !isAsync();
    }

    /** From now on nothing touches its arrays. */
    void end(@Nullable Supplier<? extends Throwable> cause) {
        failure = cause;
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Returns why it has ended, if it failed. A view's end is made here, so that it has the asking thread's stack. */
    @Nullable
    Throwable failure() {
        return failure == null ? null : failure.get();
    }
}
