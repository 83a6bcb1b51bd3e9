package org.atoll.operators.internal.named;

import java.util.List;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.wake.Identifier;
import org.atoll.core.internal.healing.Call;
import org.jspecify.annotations.Nullable;

/** The root of a reduce. It gets null when no other member is left. */
final class ReduceReceiver<T> extends Handle<T> implements Reduce.Receiver<T> {
    ReduceReceiver(OperatorEnd<T> end) {
        super(end);
    }

    @Override
    public @Nullable T reduce() throws InterruptedException {
        return end.combine(() -> new Call.Receive(false), delivery -> end.reduce(delivery.values()));
    }

    @Override
    public @Nullable T reduce(List<? extends Identifier> order) throws InterruptedException {
        List<String> ids = OperatorEnd.ids(order);
        return end.combine(
                () -> new Call.Receive(true),
                delivery ->
                        end.reduce(end.select(OperatorEnd.byTask(delivery.contributors(), delivery.values()), ids)));
    }
}
