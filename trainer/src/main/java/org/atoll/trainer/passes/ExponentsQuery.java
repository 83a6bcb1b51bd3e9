package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/** Asks for {@link Columns#exponents}. */
public record ExponentsQuery(int indexBase, int width) implements Query {
    public short[] ask(Data data) throws IOException, InterruptedException {
        return ((Aggregate.Maxima) data.ask(this)).values();
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        return threads.run(share, Pass::new);
    }

    private final class Pass implements WorkerThreads.Pass {
        private final short[] exponents = new short[width];

        Pass() {
            Arrays.fill(exponents, (short) -Columns.EXPONENT_LIMIT);
        }

        @Override
        public void add(Block block) {
            block.tiles().forEach(this::add);
        }

        private void add(Tile tile) {
            for (int i = 0; i < tile.size(); i++) {
                int feature = tile.index(i) - indexBase;
                int exponent = Math.getExponent(tile.value(i)) + 1;
                if (exponent > exponents[feature]) {
                    exponents[feature] = (short) exponent;
                }
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Maxima(exponents);
        }
    }
}
