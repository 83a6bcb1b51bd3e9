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
            for (Tile tile : block.tiles()) {
                if (tile.isOneColumn()) {
                    raise(tile.firstIndex(), largestExponent(tile));
                } else {
                    add(tile);
                }
            }
        }

        private void add(Tile tile) {
            for (int i = 0; i < tile.size(); i++) {
                raise(tile.index(i), Math.getExponent(tile.value(i)));
            }
        }

        private static int largestExponent(Tile column) {
            double largest = 0;
            for (int i = 0; i < column.size(); i++) {
                largest = Math.max(largest, Math.abs(column.value(i)));
            }
            return Math.getExponent(largest);
        }

        private void raise(int index, int exponent) {
            // However small a value is, its feature occurs.
            int bound = Math.max(-Columns.EXPONENT_LIMIT, exponent) + 1;
            exponents[index - indexBase] = (short) Math.max(exponents[index - indexBase], bound);
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Maxima(exponents);
        }
    }
}
