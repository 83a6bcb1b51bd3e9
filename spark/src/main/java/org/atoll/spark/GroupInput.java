package org.atoll.spark;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.OptionalDouble;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.passes.WorkerThreads;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.training.Input;

/**
 * All the rows, in one view of a group. Every worker runs the same solver and so asks the same queries, and no model
 * ever travels: each answers for its own rows, and the answers are reduced.
 */
final class GroupInput implements Input {
    /** The rows of one partition, under their own weights. */
    record Partition(Rows rows, VectorRows.Extremes extremes) {}

    private final Group group;
    private final WorkerThreads threads;
    private final VectorRows.Extremes extremes;
    private final double weightScale;
    private final List<Rows> share;

    /** Makes one collective call. */
    GroupInput(Group group, Collection<Partition> partitions, WorkerThreads threads) {
        this.group = group;
        this.threads = threads;
        VectorRows.Extremes own =
                partitions.stream().map(Partition::extremes).reduce(VectorRows.Extremes.NONE, VectorRows.Extremes::and);
        extremes = group.allGatherBytes(Wire.encode(own)).stream()
                .map(bytes -> Wire.decode(bytes, VectorRows.Extremes.class))
                .reduce(VectorRows.Extremes.NONE, VectorRows.Extremes::and);
        if (extremes.heaviest() == 0) {
            throw new BadInputException("There are no rows with a weight above 0 to train on.");
        } else if (extremes.shortest() < extremes.longest()) {
            throw new BadInputException("The vectors of features have sizes from " + extremes.shortest() + " to "
                    + extremes.longest() + ", and must all have one.");
        }
        weightScale = Math.scalb(1.0, -Math.getExponent(Math.nextDown(extremes.heaviest())) - 1);
        share = Rows.map(partitions.stream().map(Partition::rows).toList(), this::scaled);
    }

    int features() {
        return extremes.longest();
    }

    @Override
    public Aggregate ask(Query query) throws InterruptedException {
        Aggregate own = query.answer(share, threads);
        if (own instanceof Aggregate.Sums sums) {
            group.allReduce(sums.values(), Op.SUM);
            return sums;
        } else if (own instanceof Aggregate.Maxima maxima) {
            int[] values = new int[maxima.values().length];
            Arrays.setAll(values, i -> maxima.values()[i]);
            group.allReduce(values, Op.MAX);
            for (int i = 0; i < values.length; i++) {
                maxima.values()[i] = (short) values[i];
            }
            return maxima;
        }
        return group.allGatherBytes(Wire.encode(own)).stream()
                .map(bytes -> Wire.decode(bytes, Aggregate.class))
                .reduce(Aggregate::merge)
                .orElseThrow();
    }

    @Override
    public OptionalDouble leastWeight() {
        boolean allOnes = extremes.lightest() == 1 && extremes.heaviest() == 1;
        return allOnes ? OptionalDouble.empty() : OptionalDouble.of(extremes.lightest() * weightScale);
    }

    @Override
    public void use(Encoding encoding) {
        throw new IllegalStateException("Vectors have a stated size, so their features are never numbered anew");
    }

    @Override
    public void use(Cuts cuts) {
        throw new IllegalStateException("Only a table's file is cut");
    }

    private Block scaled(Block block) {
        if (weightScale == 1) {
            return block;
        }
        double[] weights = new double[block.rows()];
        Arrays.setAll(weights, row -> block.weight(row) * weightScale);
        return block.withWeights(weights);
    }
}
