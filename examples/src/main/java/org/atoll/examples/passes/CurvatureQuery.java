package org.atoll.examples.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.examples.libsvm.Block;
import org.atoll.examples.libsvm.Rows;

/** Asks for the diagonal of the mean loss's Hessian at the zero model. */
public record CurvatureQuery(Columns columns, RowLoss loss) implements Query {
    static final int TAG = 'H';

    public double[] ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Tally.Sums) data.ask(this)).values();
        double unit = 1 / factor() / (double) columns.rows();
        double[] diagonal = new double[width() + 1];
        for (int feature = 0; feature < width(); feature++) {
            diagonal[feature] = (double) sums[feature] * unit * columns.bound(feature) * columns.bound(feature);
        }
        diagonal[width()] = (double) sums[width()] * unit;
        return diagonal;
    }

    @Override
    public Tally answer(List<Rows> share, Lanes lanes) throws InterruptedException {
        return lanes.run(share, lane -> new Pass());
    }

    @Override
    public int width() {
        return columns.width();
    }

    @Override
    public void writeTo(Encoder out) {
        columns.writeTo(out.putInt(TAG));
        loss.writeTo(out);
    }

    static CurvatureQuery readFrom(Decoder in) {
        return new CurvatureQuery(Columns.readFrom(in), RowLoss.readFrom(in));
    }

    private double factor() {
        return FixedPoint.of(loss.curvatureBound(), columns.rows()).factor();
    }

    private final class Pass implements Lanes.Pass {
        private final long[] sums = new long[width() + 1];
        private final double factor = factor();

        @Override
        public void add(Block block) {
            int[] indices = block.indices();
            double[] values = block.values();
            for (int row = 0; row < block.rows(); row++) {
                double curvature = loss.curvature(block.labels()[row]) * factor;
                for (int i = block.start(row), end = block.ends()[row]; i < end; i++) {
                    int feature = indices[i] - columns.indexBase();
                    double scaled = values[i] * columns.scale(feature);
                    sums[feature] += (long) (curvature * scaled * scaled);
                }
                sums[width()] += (long) curvature;
            }
        }

        @Override
        public Tally finish() {
            return new Tally.Sums(sums);
        }
    }
}
