package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * Asks for the gradient and the Hessian of the mean loss in some features' weights, in twice a double's precision. The
 * Hessian squares the ratio of a column's offset to its spread, so a double would lose every column that is constant in
 * its first eight digits.
 *
 * <p>Under softmax each pair of classes is summed apart, and the answer is put together from those. So it shows exactly
 * that adding one number to the weights of all classes changes nothing.
 */
public record HessianQuery(Expansion at, DenseFeatures features, TermSizesQuery.Sizes sizes) implements ExpansionQuery {
    /**
     * Means over the rows, for each feature and within that for each score.
     *
     * @param hessian its lower triangle
     * @param resolution the most that fixed point cuts off a term, as a share of the term's bound
     */
    public record Answer(DoubleDouble[] gradient, DoubleDouble[][] hessian, double resolution) {}

    /** Returns how many Hessians of one score make up that of so many. */
    public static long pairs(int outputs) {
        return Math.max(1, (long) outputs * (outputs - 1) / 2);
    }

    public Answer ask(Data data) throws IOException, InterruptedException {
        WideSums sums = new WideSums(
                ((Aggregate.Sums) data.ask(this)).values(), 0, at.columns().rows());
        int outputs = at.loss().outputs();
        int size = features.count() * outputs;
        Answer answer = new Answer(DoubleDouble.zeros(size), new DoubleDouble[size][], outputs * sums.resolution());
        Arrays.setAll(answer.hessian, variable -> DoubleDouble.zeros(variable + 1));
        forEachPair((first, second, base) -> assemble(sums, first, second, base, answer));
        return answer;
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        TermCache cache = threads.terms(at);
        return threads.run(share, () -> new Pass(cache));
    }

    private interface PairAction {
        /** Takes two classes, which are the same if there is one score, and the number of their first sum. */
        void run(int first, int second, int base);
    }

    private void forEachPair(PairAction action) {
        int outputs = at.loss().outputs();
        int base = 0;
        for (int second = outputs == 1 ? 0 : 1; second < outputs; second++) {
            for (int first = 0; first < Math.max(1, second); first++) {
                action.run(first, second, base);
                base += start(features.count());
            }
        }
    }

    private void assemble(WideSums sums, int first, int second, int base, Answer answer) {
        int outputs = at.loss().outputs();
        int[] classes = outputs == 1 ? new int[] {0} : new int[] {first, second};
        for (int j = 0; j < features.count(); j++) {
            DoubleDouble slope = sums.mean(base + start(j), sizes.gradient(j));
            for (int own : classes) {
                int row = j * outputs + own;
                answer.gradient[row] = answer.gradient[row].plus(own == first ? slope : slope.negated());
            }
            for (int k = 0; k <= j; k++) {
                DoubleDouble entry = sums.mean(base + start(j) + 1 + k, sizes.hessianRoot(j) + sizes.hessianRoot(k));
                for (int own : classes) {
                    DoubleDouble[] row = answer.hessian[j * outputs + own];
                    for (int other : classes) {
                        int column = k * outputs + other;
                        if (column < row.length) {
                            row[column] = row[column].plus(own == other ? entry : entry.negated());
                        }
                    }
                }
            }
        }
    }

    /** Each feature has its gradient, followed by its row of the Hessian. */
    private static int start(int feature) {
        return feature * (feature + 3) / 2;
    }

    private final class Pass implements WorkerThreads.Pass {
        private final int count = features.count();
        private final long[] words =
                new long[Math.toIntExact(WideSums.WORDS * pairs(at.loss().outputs()) * start(count))];
        private final WideSums sums = new WideSums(words, 0, at.columns().rows());
        private final double[] gradientScales = new double[count];
        private final double[] rootScales = new double[count];
        private final TermCache cache;

        /** One row's values times the root of its curvature, scaled to within (-1, 1). */
        private final double[] high = new double[count];

        private final double[] low = new double[count];

        Pass(TermCache cache) {
            this.cache = cache;
            Arrays.setAll(gradientScales, j -> Math.scalb(1.0, -sizes.gradient(j)));
            Arrays.setAll(rootScales, j -> Math.scalb(1.0, -sizes.hessianRoot(j)));
        }

        @Override
        public void add(Block block) {
            Terms terms = cache.get(block);
            DenseFeatures.SparseRows rows = features.rows(at.columns(), block);
            forEachPair((first, second, base) -> {
                ScalarTerms pair = terms.pair(first, second);
                for (int row = 0; row < block.rows(); row++) {
                    addRow(rows, row, pair.slopes()[row], Math.sqrt(pair.curvatures()[row]), base);
                }
            });
        }

        private void addRow(DenseFeatures.SparseRows rows, int row, double slope, double root, int base) {
            int from = rows.starts()[row];
            int size = rows.starts()[row + 1] - from;
            int[] numbers = rows.numbers();
            for (int j = 0; j < size; j++) {
                int number = numbers[from + j];
                double value = rows.values()[from + j];
                sums.addProduct(base + start(number), slope, value, gradientScales[number]);
                high[j] = root * value * rootScales[number];
                low[j] = Math.fma(root, value, -(root * value)) * rootScales[number];
            }
            for (int j = 0; j < size && root > 0; j++) {
                addProducts(j, numbers, from, base + start(numbers[from + j]) + 1);
            }
        }

        /** Adds the products of a row's value {@code j} with those up to it. */
        private void addProducts(int j, int[] numbers, int from, int start) {
            for (int k = 0; k <= j; k++) {
                double product = high[j] * high[k];
                double rest = Math.fma(high[j], high[k], -product) + (high[j] * low[k] + low[j] * high[k]);
                sums.add(start + numbers[from + k], product, rest);
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(words);
        }
    }
}
