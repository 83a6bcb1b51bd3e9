package org.atoll.examples.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.examples.libsvm.Block;
import org.atoll.examples.libsvm.Rows;

/**
 * Asks for the mean loss of a model, and its gradient. Nearly all of training's time is spent here.
 *
 * @param scoreBound {@link Columns#scoreBound} of the model; the fixed-point scales follow it
 */
public record GradientQuery(Columns columns, RowLoss loss, double[] model, double scoreBound) implements Query {
    static final int TAG = 'G';

    /**
     * A lane's table has these three words side by side for each index. On sparse data the time goes in cache misses,
     * and so the line that a row's score fetches is the one that its gradient adds to.
     */
    private static final int WEIGHT = 0;

    private static final int SCALE = 1;
    private static final int SUM = 2;
    private static final int STRIDE = 3;

    /** The mean loss, the most by which fixed point may have cut it short, and its gradient. */
    public record Answer(double loss, double resolution, double[] gradient) {}

    public Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Tally.Sums) data.ask(this)).values();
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
    public Tally answer(List<Rows> share, Lanes lanes) throws InterruptedException {
        return lanes.run(share, Pass::new);
    }

    @Override
    public int width() {
        return columns.width();
    }

    @Override
    public void writeTo(Encoder out) {
        columns.writeTo(out.putInt(TAG));
        loss.writeTo(out);
        out.putDoubles(model).putDouble(scoreBound);
    }

    static GradientQuery readFrom(Decoder in) {
        return new GradientQuery(Columns.readFrom(in), RowLoss.readFrom(in), in.getDoubles(), in.getDouble());
    }

    private FixedPoint slopes() {
        return FixedPoint.of(loss.slopeBound(scoreBound), columns.rows());
    }

    private FixedPoint losses() {
        return FixedPoint.of(loss.valueBound(scoreBound), columns.rows());
    }

    private final class Pass implements Lanes.Pass {
        private final double slopeFactor = slopes().factor();
        private final FixedPoint losses = losses();
        private final long[] table;

        /** The features' sums, the intercept's, and the two words of the loss. */
        private final long[] sums = new long[width() + 3];

        Pass(Lanes.Lane lane) {
            table = lane.table(STRIDE * (width() + columns.indexBase()));
            for (int feature = 0; feature < width(); feature++) {
                int entry = STRIDE * (feature + columns.indexBase());
                table[entry + WEIGHT] = Double.doubleToRawLongBits(model[feature]);
                table[entry + SCALE] = Double.doubleToRawLongBits(columns.scale(feature));
                table[entry + SUM] = 0;
            }
        }

        @Override
        public void add(Block block) {
            for (int row = 0; row < block.rows(); row++) {
                int start = block.start(row);
                int end = block.ends()[row];
                double label = block.labels()[row];
                double score = dot(block.indices(), block.values(), start, end) + model[width()];
                double slope = loss.slope(label, score) * slopeFactor;
                scatter(block.indices(), block.values(), start, end, slope);
                sums[width()] += (long) slope;
                losses.addWide(loss.value(label, score), sums, width() + 1);
            }
        }

        @Override
        public Tally finish() {
            for (int feature = 0; feature < width(); feature++) {
                sums[feature] = table[STRIDE * (feature + columns.indexBase()) + SUM];
            }
            return new Tally.Sums(sums);
        }

        private double dot(int[] indices, double[] values, int start, int end) {
            double sum = 0;
            for (int i = start; i < end; i++) {
                sum += Double.longBitsToDouble(table[STRIDE * indices[i] + WEIGHT]) * values[i];
            }
            return sum;
        }

        private void scatter(int[] indices, double[] values, int start, int end, double slope) {
            for (int i = start; i < end; i++) {
                int entry = STRIDE * indices[i];
                table[entry + SUM] += (long) (slope * (values[i] * Double.longBitsToDouble(table[entry + SCALE])));
            }
        }
    }
}
