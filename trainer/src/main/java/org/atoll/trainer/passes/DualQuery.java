package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/**
 * Asks about the dual point of a Newton step: for each row, the slope that its curvature predicts after the step.
 *
 * @param step for each variable
 * @param slopeBound on the size of those slopes
 */
record DualQuery(Subproblem subproblem, double[] step, double slopeBound) implements Query {
    /** These counts follow the features' sums. */
    private static final int INFEASIBLE_ROWS = 0;

    private static final int OTHER_VALUES = 1;
    private static final int COUNTS = 2;

    /**
     * What the dual point is like.
     *
     * @param feasible whether every row's slope is well inside the range that its loss's slope can have
     * @param hasOtherFeatures whether a feature that is no variable has a value
     * @param gradient the mean loss's, by these slopes, for the features that are no variables
     * @param resolution the most by which a term of that gradient is off, as a share of its column's bound
     */
    record Answer(boolean feasible, boolean hasOtherFeatures, double[] gradient, double resolution) {}

    Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        Columns columns = subproblem.columns();
        double unit = 1 / factor() / (double) columns.rows();
        double[] gradient = new double[width()];
        for (int feature = 0; feature < width(); feature++) {
            gradient[feature] = (double) sums[feature] * unit * columns.bound(feature);
        }
        return new Answer(
                sums[width() + INFEASIBLE_ROWS] == 0,
                sums[width() + OTHER_VALUES] > 0,
                gradient,
                1 / factor() + Math.ulp(slopeBound));
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        TermCache cache = threads.terms(subproblem);
        return threads.run(share, () -> new Pass(cache));
    }

    @Override
    public int width() {
        return subproblem.columns().width();
    }

    @Override
    public List<double[]> models() {
        return List.of(subproblem.model());
    }

    @Override
    public int sumsPerFeature() {
        return 1;
    }

    private double factor() {
        return FixedPoint.of(slopeBound, subproblem.columns().rows()).factor();
    }

    private final class Pass implements WorkerThreads.Pass {
        private final Sums sums =
                FixedPoint.sums(COUNTS + width(), subproblem.columns().rows());
        private final double factor = factor();
        private final TermCache cache;

        Pass(TermCache cache) {
            this.cache = cache;
        }

        @Override
        public void add(Block block) {
            double[] moves = new double[block.rows()];
            // The runs have the intercept's values too.
            long otherValues = block.nonZeros() + block.rows();
            for (Subproblem.Run run : subproblem.runs(block)) {
                addMoves(run, moves);
                otherValues -= run.to() - run.from();
            }
            double[] slopes = slopes(cache.get(block), moves);
            if (otherValues > 0) {
                sums.add(width() + OTHER_VALUES, (double) otherValues);
                subproblem.columns().addTerms(block, slopes, sums.units());
            }
        }

        private void addMoves(Subproblem.Run run, double[] moves) {
            Tile tile = run.tile();
            double change = step[run.variable()];
            for (int i = run.from(); i < run.to(); i++) {
                moves[tile.row(i)] += change * tile.value(i);
            }
        }

        /** Returns them scaled for the sums. An infeasible row is counted, and its slope is 0. */
        private double[] slopes(Terms terms, double[] moves) {
            double[] slopes = new double[moves.length];
            for (int row = 0; row < moves.length; row++) {
                double slope = terms.slopes()[row];
                double change = terms.curvatures()[row] * moves[row];
                if (Math.abs(slope + change) <= Math.min(slopeBound, Double.MAX_VALUE)
                        && staysInRange(slope, change, moves[row])) {
                    slopes[row] = (slope + change) * factor;
                } else {
                    sums.add(width() + INFEASIBLE_ROWS, 1);
                }
            }
            return slopes;
        }

        /**
         * A logistic slope is a probability p, times a sign and a weight, and may go half way to either end. The change
         * takes {@code change / slope} of p, and the rest of the score's move is the share that it takes of 1 - p.
         */
        private boolean staysInRange(double slope, double change, double move) {
            if (subproblem.loss() instanceof RowLoss.Squared || change == 0) {
                return true;
            }
            double growth = change / slope;
            return growth >= -0.5 && Math.signum(slope) * move - growth <= 0.5;
        }

        @Override
        public Aggregate finish() {
            long[] units = sums.units();
            // Only the blocks that have other features have added to these.
            for (int feature : subproblem.features()) {
                units[feature] = 0;
            }
            return new Aggregate.Sums(units);
        }
    }
}
