package org.atoll.examples.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.examples.libsvm.Block;
import org.atoll.examples.libsvm.Rows;

/** Asks for {@link Columns#exponents}. */
public record ExponentsQuery(int indexBase, int width) implements Query {
    static final int TAG = 'E';

    public short[] ask(Data data) throws IOException, InterruptedException {
        return ((Tally.Maxima) data.ask(this)).values();
    }

    @Override
    public Tally answer(List<Rows> share, Lanes lanes) throws InterruptedException {
        return lanes.run(share, lane -> new Pass());
    }

    @Override
    public void writeTo(Encoder out) {
        out.putInt(TAG).putInt(indexBase).putInt(width);
    }

    static ExponentsQuery readFrom(Decoder in) {
        return new ExponentsQuery(in.getInt(), in.getInt());
    }

    private final class Pass implements Lanes.Pass {
        private final short[] exponents = new short[width];

        Pass() {
            Arrays.fill(exponents, (short) -Columns.EXPONENT_LIMIT);
        }

        @Override
        public void add(Block block) {
            int[] indices = block.indices();
            double[] values = block.values();
            for (int i = 0; i < indices.length; i++) {
                int feature = indices[i] - indexBase;
                exponents[feature] = (short) Math.max(exponents[feature], Math.getExponent(values[i]) + 1);
            }
        }

        @Override
        public Tally finish() {
            return new Tally.Maxima(exponents);
        }
    }
}
