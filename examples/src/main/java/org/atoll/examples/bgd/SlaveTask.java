package org.atoll.examples.bgd;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.parameters.Dimensions;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/** Answers each model with the loss and the gradient of the shards that it holds. */
public final class SlaveTask implements Task {
    private final Broadcast.Receiver<double[]> models;
    private final Reduce.Sender<double[]> gradients;
    private final Shards shards;
    private final int dimensions;

    @Inject
    SlaveTask(ElasticGroups groups, Shards shards, @Parameter(Dimensions.class) int dimensions) {
        ElasticGroup group = groups.getCommunicationGroup(BgdGroup.All.class);
        models = group.broadcastReceiver(BgdGroup.Models.class);
        gradients = group.reduceSender(BgdGroup.Gradients.class);
        this.shards = shards;
        this.dimensions = dimensions;
    }

    @Override
    public byte[] call(byte[] memento) throws IOException, NetworkException, InterruptedException {
        for (double[] model = models.receive(); model.length > 0; model = models.receive()) {
            // The share may have changed with that broadcast. Only shards that are new to this slave are read.
            Collection<Row[]> share = shards.load(Row[].class, this::read).values();
            gradients.send(totals(model, share).toArray());
        }
        return new byte[0];
    }

    private static Totals totals(double[] model, Collection<Row[]> share) {
        double[] gradient = new double[model.length];
        double loss = 0;
        long rows = 0;
        for (Row[] shard : share) {
            for (Row row : shard) {
                loss += row.addGradient(model, gradient);
            }
            rows += shard.length;
        }
        return new Totals(gradient, loss, rows, share.size());
    }

    private Row[] read(Shard shard) throws IOException, InterruptedException {
        List<Row> rows = new ArrayList<>();
        shard.read((offset, text) -> {
            if (!text.toString().isBlank()) {
                rows.add(Row.parse(text.toString(), dimensions));
            }
        });
        return rows.toArray(Row[]::new);
    }
}
