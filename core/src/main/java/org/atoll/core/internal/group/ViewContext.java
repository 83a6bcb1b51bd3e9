package org.atoll.core.internal.group;

import java.nio.Buffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.collective.Communicator;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Execution;
import org.atoll.core.internal.collective.Inbox;
import org.atoll.core.internal.collective.Mailbox;
import org.atoll.core.internal.collective.Operation;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.shared.SharedCall;
import org.atoll.core.internal.shared.VectorAllocator;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.View;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;
import org.atoll.operators.ViewChangedException;
import org.jspecify.annotations.Nullable;

/**
 * A member's calls in one view. Blocking calls, of the group and of its sub-groups, share one ordered stream to each
 * peer, unless they are {@link SharedCalls}. Async and tagged calls have a second channel, and are {@link OpenCalls}.
 */
final class ViewContext {
    private static final int ORDERED_LANE = 0;
    private static final int MAILBOX_LANE = 1;

    final View view;
    final StrictGroup group;
    final String task;
    final Transport transport;
    final Topology topology;
    final Tuning tuning;
    final VectorAllocator vectors;
    final ProgressTracker tracker;
    final ReductionRecorder recorder;
    final CallGuard guard;
    final Callbacks callbacks;
    final Matching matching;
    final Scope whole;
    final OpenCalls openCalls;
    final SharedCalls sharedCalls;
    final CompoundCalls compoundCalls = new CompoundCalls();

    /** Makes the exception that every call throws from now on. */
    private final AtomicReference<@Nullable Supplier<RuntimeException>> ending = new AtomicReference<>();

    /** The values of the blocking call that is under way. Any thread may read it. */
    private final AtomicReference<@Nullable Slice<?>> blockingValues = new AtomicReference<>();

    // Guarded by the transport's lock.
    private @Nullable Running running;
    private @Nullable Throwable thrown;

    /** The blocking call that is under way. */
    private record Running(Scope scope, Signature signature, long number, Operation operation) {}

    /** Opens the view's channels, which closes those of the last view. */
    ViewContext(View view, StrictGroup group) {
        this.view = view;
        this.group = group;
        task = group.task;
        transport = group.transport;
        topology = group.topology;
        tuning = group.tuning;
        vectors = group.vectors;
        tracker = group.tracker;
        recorder = group.recorder;
        guard = group.guard;
        callbacks = group.callbacks;
        matching = new Matching(this);
        int rank = view.rankOf(task);
        int size = view.size();
        Channel ordered;
        Channel matched;
        transport.enter();
        try {
            ordered = transport.channel(view, rank, ORDERED_LANE);
            matched = transport.channel(view, rank, MAILBOX_LANE);
        } finally {
            transport.exit();
        }
        Communicator communicator = new Communicator(ordered, size, this::reject, tracker.traffic);
        whole = new Scope(this, Scope.WHOLE_GROUP, "", IntStream.range(0, size).toArray(), rank, communicator);
        sharedCalls = new SharedCalls(this, ordered);
        // One for each async call, for a part of each compound one, and for a blocking call.
        int maxSends = 2 * AsyncGroup.MAX_OPEN_CALLS + 1;
        openCalls =
                new OpenCalls(this, new Mailbox(matched, size, maxSends, matching::checkUnexpected, tracker.traffic));
    }

    static void rethrow(@Nullable Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    /** Makes a blocking call. If it fails midway the members are out of step, so no later call may follow. */
    <A> void run(Scope scope, Signature signature, Slice<A> values, Schedule<A> schedule) {
        guard.enter();
        try {
            blockingValues.setRelease(values);
            checkNotEnded();
            recorder.called(signature);
            long number = scope.nextNumber();
            SharedCall<A> shared = sharedCalls.start(scope, signature, number, values);
            if (shared == null) {
                Execution<A> execution = scope.communicator.start(signature.envelope(scope, number), values, schedule);
                run(new Running(scope, signature, number, execution.withMemory(vectors.directMemory(values))));
                sharedCalls.compareAll();
                sharedCalls.checkNonePosted(whole.nextNumber());
            } else if (!shared.isShort() || !sharedCalls.finishesAtOnce(shared)) {
                run(new Running(scope, signature, number, shared));
            }
            if (signature.collective()) {
                scope.countCollective();
            }
        } catch (RuntimeException | Error e) {
            failAll(e);
            throw e;
        } finally {
            blockingValues.setRelease(null);
            tracker.stop();
            guard.exit();
        }
    }

    /** Runs a schedule of the whole group within its current call. */
    <A> void runPart(Signature signature, long number, Slice<A> values, Schedule<A> schedule) {
        Envelope envelope = signature.envelope(whole, number);
        run(new Running(whole, signature, number, whole.communicator.start(envelope, values, schedule)));
    }

    private void run(Running call) {
        tracker.start(call.scope, call.signature, call.number);
        transport.enter();
        try {
            if (call.signature.collective()) {
                matching.begin(call.scope, call.signature, call.number);
            }
            running = call;
            await(call.operation);
        } finally {
            running = null;
            transport.exit();
        }
    }

    private void failAll(Throwable failure) {
        transport.enter();
        try {
            openCalls.failAll(failure);
        } finally {
            transport.exit();
        }
    }

    /** Takes every call further, on whichever thread holds the lock. A failure is kept for the callers. */
    boolean advance() {
        if (ending.get() != null) {
            return openCalls.failAllIfEnded();
        }
        try {
            Running call = running;
            boolean moved = call != null && advance(call);
            return openCalls.advance() || moved;
        } catch (RuntimeException | Error e) {
            thrown = e;
            openCalls.failAll(e);
            return true;
        }
    }

    private boolean advance(Running call) {
        Operation operation = call.operation;
        boolean moved = operation.advance();
        int source = operation.receivingFrom();
        if (operation instanceof SharedCall<?>) {
            if (moved) {
                sharedCalls.wakeSleepers();
            } else if (source != Execution.NO_PEER) {
                moved = matching.checkNotOrdered(whole, call.signature, call.number, source);
            }
        }
        tracker.awaiting(operation.sendingTo(), source);
        return moved;
    }

    /** A wait that has lasted this long may be for a member that has made another kind of call. */
    void beforeSleep() {
        Running call = running;
        if (ending.get() != null) {
            return;
        } else if (call != null && call.operation instanceof SharedCall<?> shared) {
            if (shared.receivingFrom() != Execution.NO_PEER) {
                sharedCalls.sleepUntil(shared.receivingFrom());
            }
            return;
        }
        try {
            boolean counts = call != null && call.scope.isWhole() && call.signature.collective();
            sharedCalls.checkNonePosted(whole.nextNumber() + (counts ? 1 : 0));
        } catch (GroupException e) {
            thrown = e;
            openCalls.failAll(e);
        }
    }

    /** Throws if a call that has not ended may still touch this vector. Any thread may call it. */
    void checkNotInUse(Buffer vector) {
        Stream<Slice<?>> open =
                openCalls.calls().stream().filter(call -> !call.hasEnded()).flatMap(OpenCall::slices);
        if (Stream.concat(open, Stream.ofNullable(blockingValues.get()))
                .anyMatch(slice -> vectors.mayLieIn(slice, vector))) {
            throw new GroupException(task + " called free() on a vector while a call that may use it was still open."
                    + " Wait for the call to end, as with join() on its future, and free the vector then");
        }
    }

    /** Makes the current calls and all later ones fail. Any thread may call it, and it never blocks. */
    void end(Supplier<RuntimeException> failure) {
        ending.set(failure);
        transport.wakeUp();
        openCalls.closeSoon();
    }

    /** Ends the view for a member that is about to leave it, and returns when none of its calls is left. */
    void leave() {
        ending.compareAndSet(null, () -> new ViewChangedException(task + " has left view " + view.number()));
        openCalls.close();
        compoundCalls.awaitAll();
        sharedCalls.close();
    }

    /** Makes all later calls fail because of one that has, unless they fail already. */
    void spoil(Throwable cause) {
        ending.compareAndSet(null, () -> new GroupException("An earlier call failed: " + cause.getMessage(), cause));
        transport.wakeUp();
    }

    /** Returns what a call must throw, or null while the view lasts. */
    @Nullable
    RuntimeException failure() {
        Supplier<RuntimeException> failure = ending.get();
        return failure == null ? null : failure.get();
    }

    void checkNotEnded() {
        rethrow(failure());
    }

    GroupException interrupted() {
        return new GroupException(task + " was interrupted while it waited for its group");
    }

    /** There is no timeout: the driver keeps the time. */
    private void await(Operation operation) {
        while (true) {
            checkNotEnded();
            boolean moved = transport.progress(Long.MAX_VALUE);
            rethrow(thrown);
            if (operation.isDone()) {
                return;
            } else if (!moved && Thread.currentThread().isInterrupted()) {
                checkNotEnded();
                throw interrupted();
            }
        }
    }

    /** Members make the same calls in the same order, so any other message than the expected one is an error. */
    private boolean reject(Inbox inbox, Envelope expected, int count) {
        throw matching.mismatch(Objects.requireNonNull(running).scope, expected, count, inbox);
    }
}
