package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/** Asks for the means of each feature and of its square, with each row weighted by the curvature of its loss. */
public record MomentsQuery(Expansion at, double curvatureBound) implements ExpansionQuery {
    /**
     * Both have the form of a model, and the intercept's feature is always 1.
     *
     * @param second the Hessian's diagonal, rounded up
     */
    public record Answer(double[] first, double[] second) {}

    public Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        Columns columns = at.columns();
        int outputs = at.loss().outputs();
        double unit = 1 / factor() / (double) columns.rows();
        Answer answer = new Answer(new double[sums.length / 2], new double[sums.length / 2]);
        for (int feature = 0, i = 0; feature <= columns.width(); feature++) {
            double bound = feature < columns.width() ? columns.bound(feature) : 1;
            for (int k = 0; k < outputs; k++, i++) {
                answer.first[i] = (double) sums[2 * i] * unit * bound;
                answer.second[i] = (double) sums[2 * i + 1] * unit * bound * bound;
            }
        }
        return answer;
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        TermCache cache = threads.terms(at);
        return threads.run(share, () -> new Pass(cache));
    }

    @Override
    public int sumsPerFeature() {
        return 2 * at.loss().outputs();
    }

    private double factor() {
        return FixedPoint.of(curvatureBound, at.columns().rows()).factor();
    }

    private final class Pass implements WorkerThreads.Pass {
        private final long[] sums = new long[2 * at.model().length];
        private final int outputs = at.loss().outputs();
        private final Columns columns = at.columns();
        private final Scratch scratch = new Scratch();
        private final TermCache cache;

        Pass(TermCache cache) {
            this.cache = cache;
        }

        @Override
        public void add(Block block) {
            double[] curvatures = cache.get(block).curvatures(factor(), scratch);
            for (int i = 0; i < curvatures.length; i += outputs) {
                add(columns.width(), 1, curvatures, i);
            }
            for (Tile tile : block.tiles()) {
                if (outputs > 1) {
                    addForEachClass(tile, curvatures);
                } else if (tile.isOneColumn()) {
                    addColumn(tile, curvatures);
                } else {
                    add(tile, curvatures);
                }
            }
        }

        private void add(Tile tile, double[] curvatures) {
            for (int i = 0; i < tile.size(); i++) {
                int feature = tile.index(i) - columns.indexBase();
                add(feature, tile.value(i) * columns.scale(feature), curvatures[tile.row(i)]);
            }
        }

        private void addColumn(Tile column, double[] curvatures) {
            int feature = column.firstIndex() - columns.indexBase();
            double scale = columns.scale(feature);
            long first = 0;
            long second = column.size();
            for (int i = 0; i < column.size(); i++) {
                double value = column.value(i) * scale;
                double term = curvatures[column.row(i)] * value;
                first += (long) term;
                second += (long) (term * value);
            }
            sums[2 * feature] += first;
            sums[2 * feature + 1] += second;
        }

        private void addForEachClass(Tile tile, double[] curvatures) {
            for (int i = 0; i < tile.size(); i++) {
                int feature = tile.index(i) - columns.indexBase();
                add(feature, tile.value(i) * columns.scale(feature), curvatures, tile.row(i) * outputs);
            }
        }

        private void add(int feature, double value, double[] curvatures, int first) {
            for (int k = 0; k < outputs; k++) {
                add(feature * outputs + k, value, curvatures[first + k]);
            }
        }

        /** No term is larger than its row's curvature. */
        private void add(int weight, double value, double curvature) {
            double term = curvature * value;
            sums[2 * weight] += (long) term;
            sums[2 * weight + 1] += (long) (term * value) + 1;
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums);
        }
    }
}
