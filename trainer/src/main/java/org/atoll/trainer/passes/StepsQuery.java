package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * Asks, in one pass, for the mean loss after each of several steps from a model along a direction.
 *
 * @param ceiling a mean loss that is too high to matter. Of any that is higher, the answer shows only that
 */
public record StepsQuery(
        Columns columns, RowLoss.Scalar loss, double[] model, double[] direction, double[] steps, double ceiling)
        implements Query {
    public double[] ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        double[] losses = new double[steps.length];
        Arrays.setAll(losses, step -> scale().wideValue(sums, 2 * step) / (double) columns.rows());
        return losses;
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        return threads.run(share, Pass::new);
    }

    @Override
    public int width() {
        return columns.width();
    }

    @Override
    public List<double[]> models() {
        return List.of(model, direction);
    }

    /** Returns the loss with which one row alone brings the mean to the ceiling. */
    private double largestTerm() {
        return ceiling * (double) columns.rows();
    }

    private FixedPoint scale() {
        return FixedPoint.of(largestTerm(), columns.rows());
    }

    private final class Pass implements WorkerThreads.Pass {
        private final FixedPoint scale = scale();
        private final double largestTerm = largestTerm();
        private final Sums sums = FixedPoint.sums(2 * steps.length, columns.rows());
        private final Scratch ofModel = new Scratch();
        private final Scratch ofDirection = new Scratch();

        @Override
        public void add(Block block) {
            double[] scores = columns.scores(block, model, 1, ofModel);
            double[] changes = columns.scores(block, direction, 1, ofDirection);
            for (int row = 0; row < block.rows(); row++) {
                double label = block.labels()[row];
                double weight = block.weight(row) * loss.weightOf(label);
                double excess = scores[row] + block.offset(row) - loss.anchor(label);
                for (int step = 0; step < steps.length && weight > 0; step++) {
                    double term = weight
                            * loss.at(label, excess + steps[step] * changes[row])
                                    .value();
                    scale.addWide(term < largestTerm ? term : largestTerm, sums, 2 * step);
                }
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums.units());
        }
    }
}
