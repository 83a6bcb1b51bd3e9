package org.atoll.core.internal.group;

import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.atoll.core.internal.collective.MergingAllReduce;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;

/**
 * The collectives that a scope lends to {@link Sums}.
 *
 * @param run makes a call, and then runs what follows it, at once or later
 */
record SumsReducer(Scope scope, BiConsumer<CallSpec<?>, Runnable> run) implements Sums.Reducer {
    @Override
    public void merge(long[] own, BinaryOperator<long[]> function, Consumer<long[]> then) {
        MergingAllReduce merging = new MergingAllReduce(scope.participants, own, function);
        run.accept(Collectives.mergeSums(scope, merging), () -> then.accept(merging.message()));
    }

    @Override
    public void allReduce(Slice<?> values, Op op, Runnable then) {
        run.accept(Collectives.allReduce(scope, values, op).madeFor(Purpose.SUMS), then);
    }
}
