package org.atoll.examples.mlp;

import java.util.Arrays;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.KeyedRandom;
import org.atoll.operators.Sampler;
import org.atoll.operators.Sums;
import org.atoll.tasks.NumberedRows;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shards;

/** Trains a multilayer perceptron on shuffled minibatches of lines in LIBSVM's format. */
public final class Mlp implements Task {
    @NamedParameter(doc = "The number of features.", short_name = "features", default_value = "64")
    static final class Features implements Name<Integer> {}

    @NamedParameter(doc = "The number of classes.", short_name = "classes", default_value = "10")
    static final class Classes implements Name<Integer> {}

    @NamedParameter(doc = "The number of passes over the input.", short_name = "epochs", default_value = "20")
    static final class Epochs implements Name<Integer> {}

    private static final long SEED = 1;
    private static final int BATCH_SIZE = 64;

    private final Elastic elastic;
    private final Group group;
    private final Shards shards;
    private final Reporter reporter;
    private final Shards.Loader<List<Example>> loader;
    private final int epochs;
    private final Perceptron model;
    private final Adam adam;
    private final double[] accuracy = new double[1];

    @Inject
    Mlp(
            Elastic elastic,
            Group group,
            Shards shards,
            Reporter reporter,
            @Parameter(Features.class) int features,
            @Parameter(Classes.class) int classes,
            @Parameter(Epochs.class) int epochs) {
        this.elastic = elastic;
        this.group = group;
        this.shards = shards;
        this.reporter = reporter;
        this.epochs = epochs;
        loader = shard -> Example.read(shard, features, classes);
        // No step has the number -1, so these numbers are not those of any dropout.
        model = new Perceptron(features, classes, new KeyedRandom(SEED, -1, 0));
        adam = new Adam(model.weights.length);
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        elastic.keep(model.weights);
        elastic.keep(adam.means);
        elastic.keep(adam.squares);
        elastic.keep(accuracy);
        elastic.run(this::train);
        elastic.run(step -> evaluate());
        elastic.once(() -> reporter.out("accuracy " + accuracy[0] + ", hash " + Arrays.hashCode(model.weights)));
        return new byte[0];
    }

    /** Learns from one batch, and returns whether another follows. */
    private boolean train(long step) throws Exception {
        NumberedRows<Example> rows = shards.loadRows(group, loader);
        Sampler sampler = new Sampler(rows.count(), BATCH_SIZE, SEED);
        long[] batch = sampler.batch(step);

        Sums gradient = new Sums(model.weights.length);
        Sums loss = new Sums(1);
        rows.forEach(batch, (number, example) -> {
            KeyedRandom dropout = new KeyedRandom(SEED, step, number);
            loss.add(0, model.addGradient(example, 1.0 / batch.length, dropout, gradient));
        });
        group.allReduce(gradient);
        group.allReduce(loss);

        adam.update(model.weights, gradient.toArray(), step);
        elastic.once(() -> reporter.iteration(step + 1, loss.get(0) / batch.length));
        return step + 1 < epochs * sampler.stepsPerEpoch();
    }

    /** Counts the rows that the model gets right, in a single step. */
    private boolean evaluate() throws Exception {
        NumberedRows<Example> rows = shards.loadRows(group, loader);
        Sums right = new Sums(1);
        rows.forEach((number, example) -> right.add(0, model.predict(example) == example.label() ? 1 : 0));
        group.allReduce(right);
        accuracy[0] = right.get(0) / rows.count();
        return false;
    }
}
