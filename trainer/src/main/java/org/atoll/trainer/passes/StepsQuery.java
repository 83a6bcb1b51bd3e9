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
 * @param scoreBounds for each step, a bound on the size of the scores there
 */
public record StepsQuery(
        Columns columns, RowLoss loss, double[] model, double[] direction, double[] steps, double[] scoreBounds)
        implements Query {
    /** Returns infinity for a step at which the loss could overflow. */
    public double[] ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        FixedPoint[] scales = scales();
        double[] losses = new double[steps.length];
        Arrays.setAll(
                losses,
                step -> Double.isFinite(loss.valueBound(scoreBounds[step]))
                        ? scales[step].wideValue(sums, 2 * step) / (double) columns.rows()
                        : Double.POSITIVE_INFINITY);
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

    private FixedPoint[] scales() {
        return Arrays.stream(scoreBounds)
                .mapToObj(bound -> FixedPoint.of(loss.valueBound(bound), columns.rows()))
                .toArray(FixedPoint[]::new);
    }

    private final class Pass implements WorkerThreads.Pass {
        private final FixedPoint[] scales = scales();
        private final Sums sums = FixedPoint.sums(2 * steps.length, columns.rows());
        private final boolean[] bounded = new boolean[steps.length];

        Pass() {
            for (int step = 0; step < steps.length; step++) {
                bounded[step] = Double.isFinite(loss.valueBound(scoreBounds[step]));
            }
        }

        @Override
        public void add(Block block) {
            double[] scores = columns.scores(block, model);
            double[] changes = columns.scores(block, direction);
            for (int row = 0; row < block.rows(); row++) {
                for (int step = 0; step < steps.length; step++) {
                    double score = scores[row] + steps[step] * changes[row];
                    if (bounded[step]) {
                        scales[step].addWide(
                                loss.value(block.labels()[row], score) * block.weight(row), sums, 2 * step);
                    }
                }
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums.units());
        }
    }
}
