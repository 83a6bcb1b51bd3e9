package org.atoll.operators.internal.named;

import java.util.List;
import org.apache.reef.io.network.group.api.operators.Scatter;
import org.atoll.core.internal.healing.Call;
import org.atoll.core.internal.healing.PackedArrays;

/** Receives this task's piece of a scatter, which may be empty. */
final class ScatterReceiver<T> extends Handle<T> implements Scatter.Receiver<T> {
    ScatterReceiver(OperatorEnd<T> end) {
        super(end);
    }

    @Override
    public List<T> receive() throws InterruptedException {
        return end.run(
                () -> new Call.Receive(false),
                delivery -> end.values()
                        .decodeAll(PackedArrays.values(PackedArrays.unpack(
                                PackedArrays.bytes(delivery.values().get(0))))));
    }
}
