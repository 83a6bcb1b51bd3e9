package org.atoll.core.internal.group;

import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.atoll.core.internal.collective.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The future of an async {@link Call}. If the thread that started the call waits for it, that thread moves the bytes,
 * as in a blocking call, and the driver learns that it is waiting.
 */
final class CallFuture<T> extends Stage<T> {
    private final Call call;
    private final Function<Operation, @Nullable T> result;
    private final Thread starter = Thread.currentThread();
    private final @Nullable ClassLoader loader = starter.getContextClassLoader();

    private CallFuture(Call call, Function<Operation, @Nullable T> result, Callbacks callbacks) {
        super(callbacks);
        this.call = call;
        this.result = result;
    }

    /** Gives a future to a call that has not begun. */
    static <T> CallFuture<T> of(Call call, Function<Operation, @Nullable T> result, Callbacks callbacks) {
        CallFuture<T> future = new CallFuture<>(call, result, callbacks);
        call.future = future;
        return future;
    }

    /** Passes on the outcome of the call, which has ended. It runs callbacks, so the caller must hold no lock. */
    void deliver() {
        Thread self = Thread.currentThread();
        ClassLoader own = self.getContextClassLoader();
        self.setContextClassLoader(loader);
        try {
            Throwable failure = call.failure();
            if (failure == null) {
                super.complete(result.apply(call.operation));
            } else {
                super.completeExceptionally(failure);
            }
        } finally {
            self.setContextClassLoader(own);
        }
    }

    @Override
    public T join() {
        help();
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        help();
        return super.get();
    }

    /** The other members depend on the call, so it cannot be cancelled. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return false;
    }

    @Override
    public boolean complete(T value) {
        return wakeHelper(super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        return wakeHelper(super.completeExceptionally(failure));
    }

    /** The program may complete the future itself, as {@link #orTimeout} does. */
    private boolean wakeHelper(boolean completed) {
        call.scope.router.open.wakeUp();
        return completed;
    }

    private void help() {
        if (starter.equals(Thread.currentThread()) && !isDone()) {
            call.scope.router.open.help(call, this::isDone);
            if (call.hasEnded()) {
                deliver();
            }
        }
    }
}
