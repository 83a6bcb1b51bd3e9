package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;
import org.atoll.trainer.model.Softmax;

/**
 * Asks for the mean softmax loss of a model, and its gradient. A feature's weights lie side by side, one for each
 * class, so that a value is fetched once for all of them.
 *
 * @param labels of the classes, in ascending order
 * @param weight of every row, beside its own
 * @param scoreBound on the size of every class's score
 */
public record SoftmaxQuery(Columns columns, double[] labels, double weight, double[] model, double scoreBound)
        implements Query {
    public GradientQuery.Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        double unit = 1 / slopeFactor() / (double) columns.rows();
        double[] gradient = new double[model.length];
        for (int feature = 0; feature <= columns.width(); feature++) {
            double factor = feature < columns.width() ? unit * columns.bound(feature) : unit;
            for (int i = feature * labels.length; i < (feature + 1) * labels.length; i++) {
                gradient[i] = (double) sums[i] * factor;
            }
        }
        return new GradientQuery.Answer(
                losses().wideValue(sums, model.length) / (double) columns.rows(), losses().wideResolution(), gradient);
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        return threads.run(share, Pass::new);
    }

    @Override
    public int width() {
        return model.length;
    }

    @Override
    public List<double[]> models() {
        return List.of(model);
    }

    @Override
    public int sumsPerFeature() {
        return labels.length;
    }

    private double slopeFactor() {
        return FixedPoint.of(weight, columns.rows()).factor();
    }

    private FixedPoint losses() {
        return FixedPoint.of(weight * (2 * scoreBound + Math.log(labels.length) + 1), columns.rows());
    }

    private final class Pass implements WorkerThreads.Pass {
        private final int classes = labels.length;
        private final FixedPoint losses = losses();

        /** The gradient's sums, and the two words of the loss. */
        private final Sums sums = FixedPoint.sums(model.length + 2, columns.rows());

        private double[] slopes = {};

        @Override
        public void add(Block block) {
            slopes = columns.classScores(block, model, classes, slopes);
            double factor = slopeFactor();
            for (int row = 0; row < block.rows(); row++) {
                addRow(
                        row * classes,
                        Arrays.binarySearch(labels, block.labels()[row]),
                        weight * block.weight(row),
                        factor);
            }
            long[] units = sums.units();
            for (Tile tile : block.tiles()) {
                addTerms(tile, units);
            }
        }

        /** Turns a row's scores into its slopes, scaled for the sums. */
        private void addRow(int first, int actual, double rowWeight, double factor) {
            losses.addWide(rowWeight * Softmax.normalise(slopes, first, classes, actual), sums, model.length);
            slopes[first + actual] -= 1;
            for (int k = 0; k < classes; k++) {
                slopes[first + k] *= rowWeight * factor;
                sums.add(model.length - classes + k, slopes[first + k]);
            }
        }

        /** No term is larger than its slope, which the sums have accepted. */
        private void addTerms(Tile tile, long[] units) {
            double[] factors = slopes;
            for (int i = 0; i < tile.size(); i++) {
                int feature = tile.index(i) - columns.indexBase();
                double value = tile.value(i) * columns.scale(feature);
                int to = feature * classes;
                int from = tile.row(i) * classes;
                for (int k = 0; k < classes; k++) {
                    units[to + k] += (long) (factors[from + k] * value);
                }
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums.units());
        }
    }
}
