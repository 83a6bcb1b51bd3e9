package org.atoll.operators.internal.named;

import java.util.List;
import org.apache.reef.io.network.group.api.operators.AllReduce;
import org.apache.reef.wake.Identifier;
import org.jspecify.annotations.Nullable;

/** A member of an all-reduce. */
final class AllReducer<T> extends Handle<T> implements AllReduce<T> {
    AllReducer(OperatorEnd<T> end) {
        super(end);
    }

    @Override
    public T apply(T element) throws InterruptedException {
        return end.combine(
                () -> end.logged(element),
                delivery -> end.values().decodeLogged(delivery.values().get(0)));
    }

    @Override
    public @Nullable T apply(T element, List<? extends Identifier> order) throws InterruptedException {
        List<String> ids = OperatorEnd.ids(order);
        return AllGatherer.exchange(
                end.ordered(), () -> end.values().encodeItem(element), byTask -> end.reduce(end.select(byTask, ids)));
    }
}
