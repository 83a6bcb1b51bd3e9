package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/**
 * Asks how large the terms of the loss and its derivatives are, which sets the scales of their sums. Scales taken from
 * the columns' maxima would not do: one huge value, in a row whose loss has long been zero, would round the rest of its
 * column away.
 */
public record TermSizesQuery(Expansion at, DenseFeatures features) implements ExpansionQuery {
    /** Keeps a product of two scales inside a double's range. */
    private static final short LOWEST_EXPONENT = -450;

    private static final int PER_FEATURE = 3;

    /** Exponents of powers of two that the terms stay below, by the number of a dense feature. */
    public record Sizes(short[] exponents) {
        public int loss() {
            return exponents[0];
        }

        /** Bounds a value times its row's slope. */
        public int gradient(int number) {
            return exponents[PER_FEATURE * number + 1];
        }

        /** Bounds a value times the root of its row's curvature. */
        public int hessianRoot(int number) {
            return exponents[PER_FEATURE * number + 2];
        }

        /** Bounds the inverse of a non-zero value. */
        public int inverse(int number) {
            return exponents[PER_FEATURE * number + 3];
        }
    }

    public Sizes ask(Data data) throws IOException, InterruptedException {
        return new Sizes(((Aggregate.Maxima) data.ask(this)).values());
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        TermCache cache = threads.terms(at);
        return threads.run(share, () -> new Pass(cache));
    }

    private final class Pass implements WorkerThreads.Pass {
        private final short[] exponents = new short[PER_FEATURE * features.count() + 1];
        private final Scratch scratch = new Scratch();
        private final TermCache cache;

        Pass(TermCache cache) {
            this.cache = cache;
            Arrays.fill(exponents, (short) (2 * LOWEST_EXPONENT));
            for (int number = 0; number < features.count(); number++) {
                exponents[PER_FEATURE * number + 2] = LOWEST_EXPONENT;
            }
        }

        @Override
        public void add(Block block) {
            Terms terms = cache.get(block);
            for (double loss : terms.losses()) {
                cover(0, loss);
            }
            double[] slopes = terms.slopeBounds();
            double[] curvatures = terms.curvatureBounds();
            double[] roots = scratch.of(curvatures.length);
            for (int row = 0; row < roots.length; row++) {
                roots[row] = Math.sqrt(curvatures[row]);
            }
            for (DenseFeatures.Run run : features.runs(at.columns(), block)) {
                add(run, slopes, roots);
            }
        }

        private void add(DenseFeatures.Run run, double[] slopes, double[] roots) {
            Tile tile = run.tile();
            int first = PER_FEATURE * run.number();
            for (int i = run.from(); i < run.to(); i++) {
                double value = tile.value(i);
                cover(first + 1, value * slopes[tile.row(i)]);
                cover(first + 2, value * roots[tile.row(i)]);
                cover(first + 3, 1 / value);
            }
        }

        private void cover(int place, double term) {
            int exponent = Math.getExponent(term) + 1;
            if (exponent > exponents[place]) {
                exponents[place] = (short) exponent;
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Maxima(exponents);
        }
    }
}
