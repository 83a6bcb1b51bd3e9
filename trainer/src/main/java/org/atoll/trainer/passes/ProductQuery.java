package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/**
 * Asks for the Hessian of the mean loss times a step. Most of training's time on wide data is spent here.
 *
 * @param step in the form of a model, with zeros for the dense features; empty if it has nothing else
 * @param denseStep for each dense feature, and within that for each score
 * @param changeBound on the mean size of the changes that the step makes to a row's slope
 * @param denseExponents for each dense feature, bounds the mean size of those changes times its values
 */
public record ProductQuery(
        Expansion at,
        double[] step,
        DenseFeatures features,
        double[] denseStep,
        double changeBound,
        int[] denseExponents)
        implements ExpansionQuery {
    /**
     * The product.
     *
     * @param all in the form of a model
     * @param dense the dense features' part of that, precisely
     * @param termError the most that is cut off a row's term of {@code all}, as a share of its column's bound
     * @param farRows whether the step moves some row's score too far for the curvature there to predict its slope
     */
    public record Answer(double[] all, DoubleDouble[] dense, double termError, boolean farRows) {}

    public Answer ask(Data data) throws IOException, InterruptedException {
        long[] words = ((Aggregate.Sums) data.ask(this)).values();
        int outputs = at.loss().outputs();
        WideSums sums = denseSums(words);
        int unscaling = -Math.getExponent(factor());
        DoubleDouble[] dense = new DoubleDouble[denseStep.length];
        Arrays.setAll(dense, variable -> sums.mean(variable, exponent(variable / outputs) + unscaling));
        // A parabola's curvature predicts its slope everywhere.
        boolean far = words[at.model().length] > 0 && !(at.loss() instanceof RowLoss.Squared);
        return new Answer(
                at.columns().means(words, outputs, factor()), dense, 1 / factor() + Math.ulp(changeBound), far);
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        TermCache cache = threads.terms(at);
        return threads.run(share, () -> new Pass(cache));
    }

    @Override
    public List<double[]> models() {
        return step.length == 0 ? List.of(at.model()) : List.of(at.model(), step);
    }

    @Override
    public int sumsPerFeature() {
        return at.loss().outputs();
    }

    private double factor() {
        return FixedPoint.of(changeBound, at.columns().rows()).factor();
    }

    /** Returns a dense feature's exponent for changes that have been multiplied by the {@link #factor}. */
    private int exponent(int number) {
        return denseExponents[number] + Math.getExponent(factor());
    }

    /** The sums in the form of a model come first, then the count of far rows, and then these. */
    private WideSums denseSums(long[] words) {
        return new WideSums(words, at.model().length + 1, at.columns().rows());
    }

    private final class Pass implements WorkerThreads.Pass {
        private final int outputs = at.loss().outputs();
        private final long[] words = new long[at.model().length + 1 + WideSums.WORDS * denseStep.length];
        private final WideSums denseSums = denseSums(words);
        private final Scratch scratch = new Scratch();
        private final TermCache cache;

        Pass(TermCache cache) {
            this.cache = cache;
        }

        @Override
        public void add(Block block) {
            Columns columns = at.columns();
            double[] moves = step.length == 0
                    ? new double[block.rows() * outputs]
                    : columns.scores(block, step, outputs, scratch);
            double[] remainders = new double[denseStep.length == 0 ? 0 : moves.length];
            List<DenseFeatures.Run> runs = features.runs(columns, block);
            runs.forEach(run -> addMoves(run, moves, remainders));
            words[at.model().length] += cache.get(block).multiply(moves, remainders, factor());
            columns.addTerms(block, moves, outputs, words);
            runs.forEach(run -> addTerms(run, moves));
        }

        private void addMoves(DenseFeatures.Run run, double[] moves, double[] remainders) {
            Tile tile = run.tile();
            for (int k = 0; k < outputs; k++) {
                double change = denseStep[run.number() * outputs + k];
                for (int i = run.from(); i < run.to(); i++) {
                    DoubleDouble.addProduct(change, tile.value(i), moves, remainders, tile.row(i) * outputs + k);
                }
            }
        }

        private void addTerms(DenseFeatures.Run run, double[] changes) {
            Tile tile = run.tile();
            double scale = Math.scalb(1.0, -exponent(run.number()));
            for (int k = 0; k < outputs; k++) {
                int variable = run.number() * outputs + k;
                for (int i = run.from(); i < run.to(); i++) {
                    denseSums.addProduct(variable, changes[tile.row(i) * outputs + k], tile.value(i), scale);
                }
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(words);
        }
    }
}
