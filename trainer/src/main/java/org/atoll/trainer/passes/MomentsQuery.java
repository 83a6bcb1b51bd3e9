package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/** Asks for the means of each feature and of its square, with each row weighted by the loss's curvature at zero. */
public record MomentsQuery(Columns columns, RowLoss loss) implements Query {
    /** Each array ends with the intercept's, whose feature is always 1. The second is the Hessian's diagonal. */
    public record Answer(double[] first, double[] second) {}

    public Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        double unit = 1 / factor() / (double) columns.rows();
        double[] first = new double[width() + 1];
        double[] second = new double[width() + 1];
        for (int feature = 0; feature < width(); feature++) {
            double bound = columns.bound(feature);
            first[feature] = (double) sums[2 * feature] * unit * bound;
            second[feature] = (double) sums[2 * feature + 1] * unit * bound * bound;
        }
        first[width()] = (double) sums[2 * width()] * unit;
        second[width()] = first[width()];
        return new Answer(first, second);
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
    public int sumsPerFeature() {
        return 2;
    }

    private double factor() {
        return FixedPoint.of(loss.curvatureBound(), columns.rows()).factor();
    }

    private final class Pass implements WorkerThreads.Pass {
        private final Sums sums = FixedPoint.sums(2 * width() + 1, columns.rows());
        private final double factor = factor();

        @Override
        public void add(Block block) {
            double[] curvatures = new double[block.rows()];
            for (int row = 0; row < block.rows(); row++) {
                curvatures[row] = loss.curvature(block.labels()[row]) * block.weight(row) * factor;
                sums.add(2 * width(), curvatures[row]);
            }
            long[] units = sums.units();
            for (Tile tile : block.tiles()) {
                add(tile, curvatures, units);
            }
        }

        /** No term is larger than its row's curvature, which the sums have accepted. */
        private void add(Tile tile, double[] curvatures, long[] units) {
            for (int i = 0; i < tile.size(); i++) {
                int feature = tile.index(i) - columns.indexBase();
                double scaled = tile.value(i) * columns.scale(feature);
                double term = curvatures[tile.row(i)] * scaled;
                units[2 * feature] += (long) term;
                units[2 * feature + 1] += (long) (term * scaled);
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums.units());
        }
    }
}
