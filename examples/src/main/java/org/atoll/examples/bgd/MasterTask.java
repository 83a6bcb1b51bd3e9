package org.atoll.examples.bgd;

import java.util.Arrays;
import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.parameters.Dimensions;
import org.atoll.parameters.TopologyUpdateInterval;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;

/** Fits a logistic regression: it broadcasts the model, reduces the gradient, and steps against it. */
public final class MasterTask implements Task {
    /** The number of steps. */
    @NamedParameter(doc = "The number of steps.", default_value = "100")
    public static final class Iterations implements Name<Integer> {}

    /** What the mean gradient is multiplied by in a step. */
    @NamedParameter(doc = "What the mean gradient is multiplied by in a step.", default_value = "1")
    public static final class LearningRate implements Name<Double> {}

    private final ElasticGroup group;
    private final Broadcast.Sender<double[]> models;
    private final Reduce.Receiver<double[]> gradients;
    private final Reporter reporter;
    private final int shardCount;
    private final int dimensions;
    private final int updateInterval;
    private final int iterations;
    private final double learningRate;

    @Inject
    MasterTask(
            ElasticGroups groups,
            Reporter reporter,
            JobInfo job,
            @Parameter(Dimensions.class) int dimensions,
            @Parameter(TopologyUpdateInterval.class) int updateInterval,
            @Parameter(Iterations.class) int iterations,
            @Parameter(LearningRate.class) double learningRate) {
        group = groups.getCommunicationGroup(BgdGroup.All.class);
        models = group.broadcastSender(BgdGroup.Models.class);
        gradients = group.reduceReceiver(BgdGroup.Gradients.class);
        this.reporter = reporter;
        this.shardCount = job.shardCount();
        this.dimensions = dimensions;
        this.updateInterval = updateInterval;
        this.iterations = iterations;
        this.learningRate = learningRate;
    }

    @Override
    public byte[] call(byte[] memento) throws NetworkException, InterruptedException {
        if (dimensions == 0) {
            throw new BadInputException("Set Dimensions to the number of values in a row.");
        }
        double[] model = new double[dimensions];
        for (int iteration = 1; iteration <= iterations; iteration++) {
            Totals totals = totalsOfAllRows(model);
            double rows = (double) totals.rows();
            double meanLoss = totals.loss() / rows;
            if (!Double.isFinite(meanLoss)) {
                throw new BadInputException("The loss is not a number. Check that --input has rows of finite values.");
            }
            for (int i = 0; i < dimensions; i++) {
                model[i] -= learningRate * totals.gradient()[i] / rows;
            }
            reporter.iteration(iteration, meanLoss);
            // This lets in the slaves that have started since the last update.
            if (iteration % updateInterval == 0 && group.getTopologyChanges().exist()) {
                group.updateTopology();
            }
        }
        models.send(new double[0]);
        reporter.out(Arrays.toString(model));
        return new byte[0];
    }

    /** Repeats the round until no shard is missing, so that each row counts once whichever slaves die. */
    private Totals totalsOfAllRows(double[] model) throws NetworkException, InterruptedException {
        while (true) {
            models.send(model);
            double[] sum = gradients.reduce();
            // The sum is null if no slave is left.
            if (sum != null && Totals.fromArray(sum).shards() == shardCount) {
                return Totals.fromArray(sum);
            }
            // This gives a dead slave's shards to the others.
            group.updateTopology();
        }
    }
}
