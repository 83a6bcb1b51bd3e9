package org.atoll.core.internal.group;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Execution;
import org.atoll.core.internal.collective.Label;
import org.atoll.core.internal.collective.Mailbox;
import org.atoll.core.internal.collective.MailboxExecution;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.collective.ScheduleStep;
import org.atoll.core.internal.view.Progress;
import org.atoll.operators.Group;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** An async call, or a tagged one. It is changed under the transport's lock, and any thread may describe it. */
final class OpenCall {
    static final long NOT_AWAITED = Long.MIN_VALUE;

    final Scope scope;
    final Signature signature;

    /** Its place among its scope's collectives, if it is one. */
    final long number;

    /** Null for a blocking call. */
    @Nullable
    CallFuture<?> future;

    /** Since when the program has been blocked on it. */
    volatile long awaitedSinceNanos = NOT_AWAITED;

    /** The second slice of a call that has two, such as a gather. */
    volatile @Nullable Slice<?> otherValues;

    private final Slice<?> values;
    private final long startNanos = System.nanoTime();
    private final Label label;
    private final MailboxExecution<?> execution;
    private volatile long awaited = Envelope.pack(Execution.NO_PEER, Execution.NO_PEER);
    private @Nullable Throwable failure;
    private volatile boolean ended;

    <A> OpenCall(Scope scope, Signature signature, Slice<A> values, Schedule<A> schedule) {
        this.scope = scope;
        this.signature = signature;
        this.values = values;
        scope.context.recorder.called(signature);
        number = scope.nextNumber();
        label = signature.label(scope, number);
        execution = new MailboxExecution<>(
                scope.context.openCalls.mailbox, label, scope.ranks, this::verify, values, schedule);
    }

    static <A> OpenCall send(Scope scope, Slice<A> values, int to, int tag) {
        int peer = scope.other(to);
        scope.context.group.contribute("send");
        return tagged(scope, values, tag, step -> step.send(peer, values));
    }

    static <A> OpenCall receive(Scope scope, Slice<A> values, int from, int tag) {
        if (from == Group.ANY_MEMBER && scope.size() == 1) {
            throw new IllegalArgumentException("A group of 1 has no other member to receive from");
        }
        int peer = from == Group.ANY_MEMBER ? Mailbox.ANY : scope.other(from);
        return tagged(scope, values, tag, step -> step.receive(peer, values, null));
    }

    private static <A> OpenCall tagged(Scope scope, Slice<A> values, int tag, Consumer<ScheduleStep<A>> step) {
        if (tag < 0) {
            throw new IllegalArgumentException("A tag must not be negative, but is " + tag);
        }
        return new OpenCall(scope, Signature.message(Signature.Kind.TAGGED, values, tag), values, Schedule.of(step));
    }

    /** Posts the steps that are due, and returns whether there were any. */
    boolean advance() {
        boolean moved = execution.advance();
        int source = execution.receivingFrom();
        long now = Envelope.pack(execution.sendingTo(), source);
        if (now != awaited) {
            awaited = now;
        }
        if (signature.collective() && source >= 0) {
            moved |= scope.context.matching.checkNotOrdered(scope, signature, number, source);
        }
        return moved;
    }

    boolean overlaps(Slice<?> other) {
        return Blocks.overlap(values, other);
    }

    Stream<Slice<?>> slices() {
        return Stream.concat(Stream.of(values), Stream.ofNullable(otherValues));
    }

    boolean isDone() {
        return execution.isDone();
    }

    /** From now on nothing touches its arrays. */
    void end(@Nullable Throwable cause) {
        failure = cause;
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    /** Returns the rank, in its scope, that a finished receive got its message from. */
    int sender() {
        return scope.rankOf(execution.sender());
    }

    Progress.Wait describe(long nowNanos, long idleNanos) {
        return ProgressTracker.describe(scope, signature, number, awaited, nowNanos - startNanos, idleNanos);
    }

    private void verify(Mailbox.Offer offer, int expectedCount) {
        if (!offer.label().equals(label) || offer.count() != expectedCount) {
            throw scope.context.matching.mismatch(scope, signature, number, expectedCount, offer);
        }
    }
}
