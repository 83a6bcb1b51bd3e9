package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * Asks for the mean loss of a model, and its gradient. Nearly all of training's time is spent here.
 *
 * @param scoreBound {@link Columns#scoreBound} of the model; the fixed-point scales follow it
 */
public record GradientQuery(Columns columns, RowLoss loss, double[] model, double scoreBound) implements Query {
    /** The mean loss, the most by which fixed point may have cut it short, and its gradient. */
    public record Answer(double loss, double resolution, double[] gradient) {}

    public Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        double unit = 1 / slopes().factor() / (double) columns.rows();
        double[] gradient = new double[width() + 1];
        for (int feature = 0; feature < width(); feature++) {
            gradient[feature] = (double) sums[feature] * unit * columns.bound(feature);
        }
        gradient[width()] = (double) sums[width()] * unit;
        return new Answer(
                losses().wideValue(sums, width() + 1) / (double) columns.rows(), losses().wideResolution(), gradient);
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
        return List.of(model);
    }

    @Override
    public int sumsPerFeature() {
        return 1;
    }

    private FixedPoint slopes() {
        return FixedPoint.of(loss.slopeBound(scoreBound), columns.rows());
    }

    private FixedPoint losses() {
        return FixedPoint.of(loss.valueBound(scoreBound), columns.rows());
    }

    private final class Pass implements WorkerThreads.Pass {
        private final double slopeFactor = slopes().factor();
        private final FixedPoint losses = losses();

        /** The features' sums, the intercept's, and the two words of the loss. */
        private final Sums sums = FixedPoint.sums(width() + 3, columns.rows());

        @Override
        public void add(Block block) {
            double[] scores = scoreBound == 0 ? new double[block.rows()] : columns.scores(block, model);
            Terms terms = Terms.of(loss, block, block.labels(), scores);
            double[] slopes = terms.slopes();
            for (int row = 0; row < block.rows(); row++) {
                slopes[row] *= slopeFactor;
                sums.add(width(), slopes[row]);
                losses.addWide(terms.losses()[row], sums, width() + 1);
            }
            columns.addTerms(block, slopes, sums.units());
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums.units());
        }
    }
}
