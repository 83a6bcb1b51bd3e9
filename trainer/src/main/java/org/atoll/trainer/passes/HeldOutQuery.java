package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.model.Softmax;

/**
 * Asks how well a model does on rows that it was not trained on. Their values may be of any size, so a first pass finds
 * the scale for the sums of a second.
 *
 * @param labels of the classes, in ascending order; none for a regression
 * @param rows how many there are, at most
 * @param exponent of a power of two that every term stays below, or {@link #UNKNOWN}
 */
public record HeldOutQuery(Columns columns, RowLoss loss, double[] labels, double[] model, long rows, int exponent)
        implements Query {
    private static final int UNKNOWN = Integer.MIN_VALUE;

    /** The rows' total weight, that of those that are predicted rightly, and the sum of their weighted losses. */
    public record Answer(double weight, double correct, double loss) {}

    /** Takes two passes. Every label must be among those given. */
    public static Answer ask(Data data, Columns columns, RowLoss loss, double[] labels, double[] model, long rows)
            throws IOException, InterruptedException {
        short[] largest =
                ((Aggregate.Maxima) data.ask(new HeldOutQuery(columns, loss, labels, model, rows, UNKNOWN))).values();
        if (largest[0] >= Double.MAX_EXPONENT) {
            throw new BadInputException("A row for validation has values so large that its loss overflows.");
        }
        HeldOutQuery query = new HeldOutQuery(columns, loss, labels, model, rows, largest[0]);
        long[] sums = ((Aggregate.Sums) data.ask(query)).values();
        FixedPoint scale = query.scale();
        return new Answer(scale.wideValue(sums, 0), scale.wideValue(sums, 2), scale.wideValue(sums, 4));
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

    private FixedPoint scale() {
        return FixedPoint.of(Math.scalb(1.0, exponent), rows);
    }

    private final class Pass implements WorkerThreads.Pass {
        private final int outputs = model.length / (columns.width() + 1);
        private final FixedPoint scale = scale();
        private final Sums sums = FixedPoint.sums(6, rows);
        private int largest = Double.MIN_EXPONENT;
        private double[] scores = {};

        @Override
        public void add(Block block) {
            scores = columns.heldOutScores(block, model, outputs, new Scratch());
            for (int row = 0; row < block.rows(); row++) {
                if (block.weight(row) > 0) {
                    scores[row * outputs] += block.offset(row);
                    addRow(row * outputs, block.labels()[row], block.weight(row));
                }
            }
        }

        private void addRow(int first, double label, double own) {
            int actual = Arrays.binarySearch(labels, label);
            int predicted = outputs > 1 ? Softmax.largest(scores, first, outputs) : scores[first] > 0 ? 1 : 0;
            double weight = own * loss.weightOf(label);
            add(0, weight);
            add(2, predicted == actual ? weight : 0);
            add(
                    4,
                    weight
                            * (loss instanceof RowLoss.Scalar scalar
                                    ? scalar.at(label, scores[first] - scalar.anchor(label))
                                            .value()
                                    : Softmax.normalise(scores, first, outputs, actual)));
        }

        private void add(int at, double term) {
            if (exponent == UNKNOWN) {
                largest = Math.max(largest, Math.getExponent(term) + 1);
            } else {
                scale.addWide(term, sums, at);
            }
        }

        @Override
        public Aggregate finish() {
            return exponent == UNKNOWN
                    ? new Aggregate.Maxima(new short[] {(short) largest})
                    : new Aggregate.Sums(sums.units());
        }
    }
}
