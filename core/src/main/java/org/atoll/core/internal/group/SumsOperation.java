package org.atoll.core.internal.group;

import java.util.Objects;
import java.util.function.Function;
import org.atoll.core.internal.collective.Operation;
import org.atoll.operators.Sums;
import org.jspecify.annotations.Nullable;

/** The async allreduce of {@link Sums}: one or more collectives within a call, each chosen by the last. */
final class SumsOperation implements Operation {
    private final Function<CallSpec<?>, Operation> path;
    private @Nullable Operation current;

    /** What follows the current allreduce. It is null once the sums are complete. */
    private @Nullable Runnable next;

    /** {@code whenDone} runs under the transport's lock, as the arithmetic between the allreduces does. */
    SumsOperation(Scope scope, Sums sums, Function<CallSpec<?>, Operation> path, Runnable whenDone) {
        this.path = path;
        sums.reduceWith(scope.rank(), scope.size(), new SumsReducer(scope, this::begin), whenDone);
    }

    private void begin(CallSpec<?> spec, Runnable then) {
        current = path.apply(spec);
        next = then;
    }

    @Override
    public boolean advance() {
        boolean moved = current().advance();
        Runnable then = next;
        if (then == null || !current().isDone()) {
            return moved;
        }
        next = null;
        then.run();
        return true;
    }

    @Override
    public boolean isDone() {
        return next == null;
    }

    @Override
    public int sendingTo() {
        return current().sendingTo();
    }

    @Override
    public int receivingFrom() {
        return current().receivingFrom();
    }

    private Operation current() {
        return Objects.requireNonNull(current);
    }
}
