package org.atoll.core.internal.group;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.Group;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.jspecify.annotations.Nullable;

/**
 * The async calls of one view that are several collectives with computing between them, as the allreduce of
 * {@link Sums} is. Each takes one place in its group's order, and then runs on a thread and in a scope of its own.
 */
final class CompoundCalls {
    /** The collectives of a call's own thread, which is not the program's. */
    private static final Collectives<?> PARTS = new Collectives<>(new Collectives.Runner<@Nullable Void>() {
        @Override
        @SuppressWarnings("NullAway") // It cannot see that this result type is nullable.
        public <A> @Nullable Void run(Scope scope, Signature signature, Slice<A> values, Schedule<A> schedule) {
            OpenCall part = new OpenCall(scope, signature.asAsync(), values, schedule);
            CallFuture<Void> future = CallFuture.of(part, call -> null);
            scope.context.openCalls.startPart(part);
            await(future);
            return null;
        }
    });

    /** The oldest first. */
    private final Queue<Compound> open = new ConcurrentLinkedQueue<>();

    /** Waits until there is room for one more. */
    void awaitRoom() {
        Compound oldest = open.peek();
        if (oldest != null && open.size() >= AsyncGroup.MAX_OPEN_CALLS) {
            oldest.awaitEnd();
        }
    }

    /** Runs the body once the opening call, which all members have just made in the scope, has succeeded. */
    CompletableFuture<Void> start(CompletableFuture<Void> opening, Scope scope, Consumer<Group> body) {
        Group group = new SubGroup(scope.duplicate(), PARTS);
        Compound compound = new Compound(scope.context.callbacks);
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        open.add(compound);
        scope.context.openCalls.runAside(() -> {
            Thread.currentThread().setContextClassLoader(loader);
            try {
                await(opening);
                body.accept(group);
                compound.outcome.complete(null);
            } catch (RuntimeException | Error e) {
                // The others may await a collective that this member will never make.
                scope.context.spoil(e);
                compound.outcome.complete(e);
            }
            compound.awaitEnd();
        });
        return compound;
    }

    /** Waits until every call has ended, which is soon if the view has, and completes their futures. */
    void awaitAll() {
        open.forEach(Compound::awaitEnd);
    }

    /** Waits on a copy, since the driver would take a thread that helps for the program being blocked. */
    private static void await(CompletableFuture<Void> part) {
        ViewContext.rethrow(part.handle((result, failure) -> failure).join());
    }

    private final class Compound extends Stage<Void> {
        /** The failure or null, once the body has stopped. Unlike this future, it is out of the program's reach. */
        private final CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();

        Compound(Callbacks callbacks) {
            super(callbacks);
        }

        /** The other members depend on the call, so it cannot be cancelled. */
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return false;
        }

        void awaitEnd() {
            Throwable failure = outcome.join();
            if (failure == null) {
                complete(null);
            } else {
                completeExceptionally(failure);
            }
            open.remove(this);
        }
    }
}
