package org.atoll.core.internal.group;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.atoll.core.internal.collective.Mailbox;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.core.internal.transport.Transport;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The async and tagged calls of one view, whose messages go through its {@link Mailbox}. Whichever thread holds the
 * transport's lock takes them further, and none completes a future while it does.
 */
final class OpenCalls {
    /** A thread for each future that is being completed, so that a callback that blocks holds up no other. */
    final Mailbox mailbox;

    private final ViewContext context;
    private final Transport transport;

    /** The oldest first. Changed under the lock. */
    private final List<OpenCall> open = new CopyOnWriteArrayList<>();

    /** The futures whose calls have ended, and that may not know it yet. */
    private final Set<CallFuture<?>> undelivered = ConcurrentHashMap.newKeySet();

    /** The work that has been given to the threads, and has not ended. */
    private final Set<CountDownLatch> callbacks = ConcurrentHashMap.newKeySet();

    /** The call whose future the thread that helps it will complete. */
    private @Nullable OpenCall helped;

    OpenCalls(ViewContext context, Mailbox mailbox) {
        this.context = context;
        this.mailbox = mailbox;
        transport = context.transport;
    }

    /** Any thread may read it. */
    List<OpenCall> calls() {
        return open;
    }

    /** Refuses a collective on the values of an open call, if either is an allreduce, which overwrites them all. */
    void checkApart(Signature signature, Slice<?> values) {
        if (open.isEmpty()) {
            return;
        }
        for (OpenCall call : open) {
            boolean written = signature.kind() == Kind.ALL_REDUCE || call.signature.kind() == Kind.ALL_REDUCE;
            if (written && call.overlaps(values) && !call.hasEnded()) {
                throw new GroupException(
                        context.task + " called " + signature + " on values that still belong to " + call.signature
                                + ". Call join() on that call's future first, or give each call its own array");
            }
        }
    }

    /** Starts an async call, once there is room for it. Its future reports every failure. */
    void start(OpenCall call) {
        context.guard.enter();
        transport.enter();
        try {
            awaitFewerThan(AsyncGroup.MAX_OPEN_CALLS);
            add(call);
        } finally {
            transport.exit();
            context.guard.exit();
        }
        if (call.hasEnded() && call.future != null) {
            call.future.deliver();
        }
    }

    /** Starts a collective of one of the {@link CompoundCalls}, which has its room already. Any thread may call it. */
    void startPart(OpenCall part) {
        transport.enter();
        try {
            add(part);
        } finally {
            transport.exit();
        }
    }

    /** Makes a blocking call. */
    void run(OpenCall call) {
        context.guard.enter();
        transport.enter();
        try {
            add(call);
            await(call, () -> false);
            if (!call.hasEnded()) {
                failAll(context.interrupted());
            }
        } finally {
            transport.exit();
            context.guard.exit();
        }
        ViewContext.rethrow(call.failure());
    }

    /** Moves bytes until the call has ended, the condition holds, or this thread is interrupted. */
    void help(OpenCall call, BooleanSupplier enough) {
        transport.enter();
        try {
            helped = call;
            await(call, enough);
        } finally {
            helped = null;
            transport.exit();
        }
    }

    /** Waits until each such call has ended, and all callbacks have run, which may start more calls. */
    void awaitAll(Predicate<OpenCall> awaited) {
        for (List<CountDownLatch> running = awaitCalls(awaited); !running.isEmpty(); running = awaitCalls(awaited)) {
            try {
                for (CountDownLatch each : running) {
                    each.await();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw context.interrupted();
            }
        }
    }

    /** Returns the callbacks that run at a moment when no such call is open. */
    private List<CountDownLatch> awaitCalls(Predicate<OpenCall> awaited) {
        transport.enter();
        try {
            failAllIfEnded();
            for (OpenCall call = oldest(awaited); call != null; call = oldest(awaited)) {
                await(call, () -> false);
                if (!call.hasEnded() && !failAllIfEnded()) {
                    failAll(context.interrupted());
                }
            }
            return callbacks.isEmpty() ? List.of() : List.copyOf(callbacks);
        } finally {
            transport.exit();
        }
    }

    /** Ends every call of a view that has ended. Afterwards none touches its arrays, and every future is complete. */
    void close() {
        transport.enter();
        try {
            failAllIfEnded();
        } finally {
            transport.exit();
        }
        deliverAll();
    }

    /** Does the same on another thread, for a caller that must not wait for the lock. */
    void closeSoon() {
        if (!open.isEmpty()) {
            runAside(this::close);
        }
    }

    /** Does what can be done at once in a view that has not ended, and returns whether that was anything. */
    boolean advance() {
        boolean moved = advanceCalls();
        if (mailbox.advance()) {
            advanceCalls();
            return true;
        }
        return moved;
    }

    /** Ends every call with this failure, and the view with them, since the messages are now out of step. */
    void failAll(Throwable failure) {
        context.spoil(failure);
        open.forEach(call -> end(call, failure));
    }

    /** Returns whether there were any calls to end. */
    boolean failAllIfEnded() {
        RuntimeException failure = open.isEmpty() ? null : context.failure();
        if (failure != null) {
            failAll(failure);
        }
        return failure != null;
    }

    private boolean advanceCalls() {
        boolean moved = false;
        for (int i = 0; i < open.size(); ) {
            OpenCall call = open.get(i);
            moved |= call.advance();
            if (call.isDone()) {
                end(call, null);
                moved = true;
            } else {
                i++;
            }
        }
        return moved;
    }

    /** The call is listed before the view is checked, so that a view that ends meanwhile finds it. */
    private void add(OpenCall call) {
        open.add(call);
        if (failAllIfEnded()) {
            return;
        }
        if (call.future != null) {
            transport.keepMoving(true);
        }
        if (call.signature.collective()) {
            call.scope.countCollective();
            try {
                context.matching.begin(call.scope, call.signature, call.number);
            } catch (GroupException e) {
                failAll(e);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void end(OpenCall call, @Nullable Throwable failure) {
        CallFuture<?> future = call.future;
        call.end(failure);
        if (future != null && call != helped) {
            undelivered.add(future);
            runAside(() -> {
                future.deliver();
                undelivered.remove(future);
            });
        }
        open.remove(call);
        if (open.isEmpty()) {
            transport.keepMoving(false);
        }
    }

    /** Runs work on another thread. {@link #awaitAll} waits for it. */
    void runAside(Runnable work) {
        CountDownLatch ended = new CountDownLatch(1);
        callbacks.add(ended);
        transport.runAside(() -> {
            try {
                work.run();
            } finally {
                callbacks.remove(ended);
                ended.countDown();
            }
        });
    }

    private void deliverAll() {
        undelivered.forEach(CallFuture::deliver);
    }

    private @Nullable OpenCall oldest(Predicate<OpenCall> wanted) {
        return open.isEmpty() ? null : open.stream().filter(wanted).findFirst().orElse(null);
    }

    private void awaitFewerThan(int calls) {
        while (open.size() >= calls) {
            await(open.get(0), () -> open.size() < calls);
            if (open.size() >= calls && Thread.currentThread().isInterrupted() && !failAllIfEnded()) {
                failAll(context.interrupted());
            }
        }
    }

    /** There is no timeout: the driver keeps the time. An interrupt ends the wait, and stays set. */
    private void await(OpenCall call, BooleanSupplier enough) {
        long start = System.nanoTime();
        call.awaitedSinceNanos = start;
        try {
            while (!call.hasEnded() && !enough.getAsBoolean()) {
                if (!transport.progress(Long.MAX_VALUE)
                        && Thread.currentThread().isInterrupted()) {
                    failAllIfEnded();
                    break;
                }
            }
        } finally {
            call.awaitedSinceNanos = OpenCall.NOT_AWAITED;
            context.tracker.addWait(System.nanoTime() - start);
        }
    }
}
