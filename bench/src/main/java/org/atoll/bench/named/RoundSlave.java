package org.atoll.bench.named;

import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.network.group.api.task.CommunicationGroupClient;
import org.apache.reef.io.network.group.api.task.GroupCommClient;
import org.apache.reef.task.Task;

/** Sends each model back. It knows only REEF's interfaces, so it runs on either implementation. */
public final class RoundSlave implements Task {
    private final CommunicationGroupClient group;

    @Inject
    public RoundSlave(GroupCommClient client) {
        group = client.getCommunicationGroup(Rounds.Everyone.class);
    }

    @Override
    @SuppressWarnings("unchecked") // REEF's getters return raw types.
    public byte[] call(byte[] memento) throws NetworkException, InterruptedException {
        Broadcast.Receiver<double[]> control = group.getBroadcastReceiver(Rounds.Control.class);
        Broadcast.Receiver<double[]> model = group.getBroadcastReceiver(Rounds.Model.class);
        Reduce.Sender<double[]> total = group.getReduceSender(Rounds.Total.class);
        while (control.receive()[0] != 0) {
            total.send(model.receive());
        }
        return new byte[0];
    }
}
