package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * Asks for a subproblem's mean loss, gradient and Hessian, in twice a double's precision. The Hessian squares the ratio
 * of a column's offset to its spread, so a double would lose every column that is constant in its first eight digits.
 */
record HessianQuery(Subproblem subproblem, TermSizesQuery.Sizes sizes) implements Query {
    /** Each sum has this many words, and each word keeps the fraction that the one before cuts off. */
    private static final int WORDS = 3;

    /** With no more bits than this in a word, the low half of a term has nothing for the first word. */
    private static final int MAX_BITS = 50;

    /** Means over the rows. Of the Hessian there is the lower triangle. */
    record Answer(double loss, DoubleDouble[] gradient, DoubleDouble[][] hessian) {}

    Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        DoubleDouble[] gradient = new DoubleDouble[subproblem.variables()];
        DoubleDouble[][] hessian = new DoubleDouble[gradient.length][];
        int bits = bits();
        for (int j = 0; j < gradient.length; j++) {
            gradient[j] = mean(sums, start(j), bits, sizes.gradient(j));
            hessian[j] = new DoubleDouble[j + 1];
            for (int k = 0; k <= j; k++) {
                hessian[j][k] = mean(sums, start(j) + 1 + k, bits, sizes.hessianRoot(j) + sizes.hessianRoot(k));
            }
        }
        return new Answer(mean(sums, 0, bits, sizes.loss()).high(), gradient, hessian);
    }

    /** Returns the most that fixed point cuts off a term, as a share of the term's bound. */
    double resolution() {
        return Math.scalb(1.0, -WORDS * bits());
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

    /** The loss is sum 0. Each variable then has its gradient, followed by its row of the Hessian. */
    private static int start(int variable) {
        return 1 + variable * (variable + 3) / 2;
    }

    /** One more bit is spare, since both halves of a term add to the later words. */
    private int bits() {
        return Math.min(MAX_BITS, FixedPoint.of(1, subproblem.columns().rows()).bits() - 1);
    }

    private DoubleDouble mean(long[] sums, int at, int bits, int exponent) {
        DoubleDouble sum = DoubleDouble.ZERO;
        for (int word = WORDS - 1; word >= 0; word--) {
            sum = sum.plus(DoubleDouble.ofLong(sums[WORDS * at + word])).scaled(-bits);
        }
        return sum.over(DoubleDouble.ofLong(subproblem.columns().rows())).scaled(exponent);
    }

    private final class Pass implements WorkerThreads.Pass {
        private final int count = subproblem.variables();
        private final long[] sums = new long[WORDS * start(count)];
        private final double word = Math.scalb(1.0, bits());
        private final double lossScale = Math.scalb(1.0, -sizes.loss());
        private final double[] gradientScales = new double[count];
        private final double[] rootScales = new double[count];
        private final TermCache cache;

        /** One row's values times the root of its curvature, scaled to within (-1, 1). */
        private final double[] high = new double[count];

        private final double[] low = new double[count];

        /** The last term, and its words. Where features are 0 or 1, nearly all of a row's terms are equal. */
        private double lastTerm;

        private double lastRest;
        private long firstWord;
        private long secondWord;
        private long thirdWord;

        Pass(TermCache cache) {
            this.cache = cache;
            for (int variable = 0; variable < count; variable++) {
                gradientScales[variable] = Math.scalb(1.0, -sizes.gradient(variable));
                rootScales[variable] = Math.scalb(1.0, -sizes.hessianRoot(variable));
            }
        }

        @Override
        public void add(Block block) {
            Terms terms = cache.get(block);
            Subproblem.SparseRows rows = subproblem.rows(block);
            for (int row = 0; row < block.rows(); row++) {
                addRow(rows, row, terms);
            }
        }

        private void addRow(Subproblem.SparseRows rows, int row, Terms terms) {
            int from = rows.starts()[row];
            int size = rows.starts()[row + 1] - from;
            int[] variables = rows.variables();
            double slope = terms.slopes()[row];
            double root = Math.sqrt(terms.curvatures()[row]);
            add(0, terms.losses()[row] * lossScale, 0);
            for (int j = 0; j < size; j++) {
                int variable = variables[from + j];
                double value = rows.values()[from + j];
                double term = slope * value;
                double scale = gradientScales[variable];
                add(start(variable), term * scale, Math.fma(slope, value, -term) * scale);
                high[j] = root * value * rootScales[variable];
                low[j] = Math.fma(root, value, -(root * value)) * rootScales[variable];
            }
            for (int j = 0; j < size; j++) {
                addProducts(j, variables, from);
            }
        }

        /** Adds the products of a row's value {@code j} with those up to it. */
        private void addProducts(int j, int[] variables, int from) {
            int start = start(variables[from + j]) + 1;
            for (int k = 0; k <= j; k++) {
                double product = high[j] * high[k];
                double rest = Math.fma(high[j], high[k], -product) + (high[j] * low[k] + low[j] * high[k]);
                add(start + variables[from + k], product, rest);
            }
        }

        private void add(int at, double term, double rest) {
            if (term != lastTerm || rest != lastRest) {
                split(term, rest);
            }
            sums[WORDS * at] += firstWord;
            sums[WORDS * at + 1] += secondWord;
            sums[WORDS * at + 2] += thirdWord;
        }

        private void split(double term, double rest) {
            double first = Math.rint(term * word);
            double fraction = (term * word - first) * word;
            double second = Math.rint(fraction);
            double scaledRest = rest * word * word;
            double secondOfRest = Math.rint(scaledRest);
            lastTerm = term;
            lastRest = rest;
            firstWord = (long) first;
            secondWord = (long) (second + secondOfRest);
            thirdWord = (long) (((fraction - second) + (scaledRest - secondOfRest)) * word);
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums);
        }
    }
}
