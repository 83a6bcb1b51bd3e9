package org.atoll.examples.broadcast;

import java.util.concurrent.ThreadLocalRandom;
import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.parameters.Dimensions;
import org.atoll.parameters.SuccessProbability;
import org.atoll.parameters.Workers;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.Reporter;

/** Checks every weight of each round's model, and says whether all were right. */
public final class SlaveTask implements Task {
    private final Broadcast.Receiver<int[]> control;
    private final Broadcast.Receiver<double[]> models;
    private final Reduce.Sender<int[]> acknowledgements;
    private final Reporter reporter;
    private final int dimensions;
    private final double survival;

    @Inject
    SlaveTask(
            ElasticGroups groups,
            Reporter reporter,
            @Parameter(Dimensions.class) int dimensions,
            @Parameter(SuccessProbability.class) double roundSuccess,
            @Parameter(Workers.class) int workers) {
        ElasticGroup group = groups.getCommunicationGroup(BroadcastGroup.All.class);
        control = group.broadcastReceiver(BroadcastGroup.Control.class);
        models = group.broadcastReceiver(BroadcastGroup.Model.class);
        acknowledgements = group.reduceSender(BroadcastGroup.Acknowledgements.class);
        this.reporter = reporter;
        this.dimensions = dimensions;
        // A round succeeds only if every slave lives through it.
        survival = Math.pow(roundSuccess, 1.0 / workers);
    }

    @Override
    public byte[] call(byte[] memento) throws NetworkException, InterruptedException {
        for (int round = control.receive()[0]; round != BroadcastGroup.STOP; round = control.receive()[0]) {
            double[] model = models.receive();
            if (ThreadLocalRandom.current().nextDouble() >= survival) {
                throw new InjectedFailure("A failure injected in round " + round);
            }
            acknowledgements.send(new int[] {Weights.areIntact(model, dimensions, round) ? 1 : 0});
            reporter.iteration(round);
        }
        return new byte[0];
    }
}
