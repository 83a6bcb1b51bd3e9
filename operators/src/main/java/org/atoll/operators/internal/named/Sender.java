package org.atoll.operators.internal.named;

import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Gather;
import org.apache.reef.io.network.group.api.operators.Reduce;

/** The sending end of a broadcast, a reduce or a gather. It returns once the value is logged. */
final class Sender<T> extends Handle<T> implements Broadcast.Sender<T>, Reduce.Sender<T>, Gather.Sender<T> {
    Sender(OperatorEnd<T> end) {
        super(end);
    }

    @Override
    public void send(T element) throws InterruptedException {
        end.send(element);
    }
}
