package org.atoll.core.internal.group;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The future of an async call, or of a callback that depends on one. It knows whether the program has taken its
 * outcome, by waiting for it or by giving it a handler, so that {@link Callbacks} can find an unseen exception.
 */
class Stage<T> extends CompletableFuture<T> {
    private final Callbacks callbacks;

    /** The call's own future. */
    private final Stage<?> origin;

    private volatile boolean taken;

    /** Makes a call's own future. */
    Stage(Callbacks callbacks) {
        this.callbacks = callbacks;
        origin = this;
    }

    private Stage(Stage<?> parent) {
        callbacks = parent.callbacks;
        origin = parent.origin;
    }

    boolean isTaken() {
        return taken;
    }

    /** Returns what a callback has thrown. It is null if the call itself has failed, which the group reports. */
    @Nullable
    Throwable thrown() {
        if (!isCompletedExceptionally() || origin.isCompletedExceptionally()) {
            return null;
        }
        try {
            super.join();
            return null;
        } catch (CompletionException e) {
            return e.getCause() instanceof CancellationException ? null : e.getCause();
        } catch (CancellationException byTheProgram) {
            return null;
        }
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        Stage<U> next = new Stage<>(this);
        callbacks.add(next);
        return next;
    }

    @Override
    public T join() {
        taken = true;
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        taken = true;
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        taken = true;
        return super.get(timeout, unit);
    }

    @Override
    public T getNow(T valueIfAbsent) {
        taken = true;
        return super.getNow(valueIfAbsent);
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> handler) {
        taken = true;
        return super.handle(handler);
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> handler) {
        taken = true;
        return super.handleAsync(handler);
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> handler, Executor executor) {
        taken = true;
        return super.handleAsync(handler, executor);
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> handler) {
        taken = true;
        return super.whenComplete(handler);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> handler) {
        taken = true;
        return super.whenCompleteAsync(handler);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> handler, Executor executor) {
        taken = true;
        return super.whenCompleteAsync(handler, executor);
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> handler) {
        taken = true;
        return super.exceptionally(handler);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> handler) {
        taken = true;
        return super.exceptionallyAsync(handler);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> handler, Executor executor) {
        taken = true;
        return super.exceptionallyAsync(handler, executor);
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> handler) {
        taken = true;
        return super.exceptionallyCompose(handler);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> handler) {
        taken = true;
        return super.exceptionallyComposeAsync(handler);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> handler, Executor executor) {
        taken = true;
        return super.exceptionallyComposeAsync(handler, executor);
    }
}
