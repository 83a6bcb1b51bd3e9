package org.atoll.core.internal.group;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.atoll.core.internal.transport.Transport;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one view that have begun and not ended, and the waits for them. A call that fails leaves the members'
 * messages out of step, so the others fail with it, and so do all later ones. A method needs the transport's lock
 * unless it says otherwise. No wait has a timeout, because the driver keeps the time.
 */
final class OpenCalls {
    private final String task;
    private final Transport transport;
    private final LongConsumer waitedNanos;
    private final Completions completions;

    /** The oldest first. */
    private final List<Call> calls = new CopyOnWriteArrayList<>();

    /** Makes the exception that every call throws from now on. */
    private final AtomicReference<@Nullable Supplier<RuntimeException>> ending = new AtomicReference<>();

    /** Whether the transport has been told to move bytes while the program is away. */
    private boolean keepsMoving;

    OpenCalls(String task, Transport transport, LongConsumer waitedNanos) {
        this.task = task;
        this.transport = transport;
        this.waitedNanos = waitedNanos;
        completions = new Completions(transport);
    }

    /** Any thread may read it. */
    List<Call> calls() {
        return calls;
    }

    /** The call is listed before the view is checked, so that a view that ends meanwhile finds it. */
    void add(Call call) {
        calls.add(call);
        if (!failIfEnded() && call.isAsync()) {
            keepsMoving = true;
            transport.keepMoving(true);
        }
    }

    /** Takes every call further, ends those that are done, and returns whether anything moved. */
    boolean advance() {
        boolean moved = false;
        for (int i = 0; i < calls.size(); ) {
            Call call = calls.get(i);
            moved |= call.advance();
            if (call.operation.isDone()) {
                end(call, null);
                moved = true;
            } else {
                i++;
            }
        }
        return moved;
    }

    /** Moves bytes until the call has ended. An interrupt fails it, and stays set. */
    void awaitEnd(Call call) {
        if (!await(call, call::hasEnded)) {
            failAll(interrupted());
        }
    }

    /** Moves bytes until one more async call may begin. */
    void awaitRoom() {
        BooleanSupplier hasRoom = () -> calls.size() < AsyncGroup.MAX_OPEN_CALLS;
        if (!hasRoom.getAsBoolean() && !await(calls.get(0), hasRoom)) {
            failAll(interrupted());
        }
    }

    /**
     * Moves bytes until an async call has ended, the condition holds, or this thread is interrupted. If the call has
     * ended, the caller must complete its future. It takes the lock.
     */
    void help(Call call, BooleanSupplier enough) {
        transport.enter();
        try {
            call.completedByWaiter = true;
            await(call, () -> call.hasEnded() || enough.getAsBoolean());
        } finally {
            call.completedByWaiter = false;
            transport.exit();
        }
    }

    /** Waits until each such call has ended and all callbacks have run, which may start more. It takes the lock. */
    void awaitAll(Predicate<Call> awaited) {
        transport.enter();
        try {
            failIfEnded();
            for (Call call = oldest(awaited); call != null || completions.areRunning(); call = oldest(awaited)) {
                if (call != null) {
                    awaitEnd(call);
                } else if (!completions.await()) {
                    throw interrupted();
                }
            }
        } finally {
            transport.exit();
        }
    }

    /** Ends every call with this failure. Later calls fail because of it, unless they fail already. */
    void failAll(Throwable failure) {
        ending.compareAndSet(
                null, () -> new GroupException("An earlier call failed: " + failure.getMessage(), failure));
        for (Call call : calls) {
            end(call, () -> failure);
        }
        transport.wakeUp();
    }

    /** Fails every call if the view has ended, and returns whether it has. */
    boolean failIfEnded() {
        Supplier<RuntimeException> failure = ending.get();
        if (failure != null) {
            for (Call call : calls) {
                end(call, failure);
            }
        }
        return failure != null;
    }

    /** Makes the current calls and all later ones fail. Any thread may call it, and it never blocks. */
    void endView(Supplier<RuntimeException> failure) {
        ending.set(failure);
        transport.wakeUp();
        // A transport that is being closed takes no more turns, and the futures must still be completed.
        for (Call call : calls) {
            if (call.isAsync()) {
                completions.runAside(() -> close(failure));
                return;
            }
        }
    }

    /**
     * Ends the view, unless it has ended. Afterwards no call touches its arrays, and every future is complete. It takes
     * the lock.
     */
    void close(Supplier<RuntimeException> failure) {
        ending.compareAndSet(null, failure);
        transport.enter();
        try {
            failIfEnded();
        } finally {
            transport.exit();
        }
        completions.completeAll();
    }

    /** Any thread may call it. */
    void checkNotEnded() {
        Supplier<RuntimeException> failure = ending.get();
        if (failure != null) {
            throw failure.get();
        }
    }

    /** Refuses a call whose result would depend on how it is timed against an open one. It needs no lock. */
    void checkApart(CallSpec<?> spec) {
        if (calls.isEmpty()) {
            return;
        }
        for (Call call : calls) {
            if (call.spec.conflictsWith(spec) && !call.hasEnded()) {
                throw new GroupException(
                        task + " called " + spec.signature() + " on values that still belong to " + call.signature
                                + ". Call join() on that call's future first, or give each call its own array");
            }
        }
    }

    /** Ends a {@link #help} whose condition has come true. Any thread may call it. */
    void wakeUp() {
        transport.wakeUp();
    }

    /** Returns false if this thread is interrupted first. Meanwhile the driver hears that it waits for the call. */
    private boolean await(Call call, BooleanSupplier condition) {
        long start = transport.nanoTime();
        call.awaitedSinceNanos = start;
        try {
            return transport.await(condition) || failIfEnded();
        } finally {
            call.awaitedSinceNanos = Call.NOT_AWAITED;
            waitedNanos.accept(transport.nanoTime() - start);
        }
    }

    private void end(Call call, @Nullable Supplier<? extends Throwable> failure) {
        call.end(failure);
        if (call.future != null && !call.completedByWaiter) {
            completions.completeAside(call.future);
        }
        calls.remove(call);
        if (keepsMoving && calls.isEmpty()) {
            keepsMoving = false;
            transport.keepMoving(false);
        }
    }

    private @Nullable Call oldest(Predicate<Call> wanted) {
        for (Call call : calls) {
            if (wanted.test(call)) {
                return call;
            }
        }
        return null;
    }

    private GroupException interrupted() {
        return new GroupException(task + " was interrupted while it waited for its group");
    }
}
