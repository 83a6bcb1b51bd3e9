package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/**
 * Asks how large the terms of a {@link HessianQuery} are. Scales taken from the columns' maxima would not do: one huge
 * value, in a row whose loss has long been zero, would round the rest of its column away.
 */
record TermSizesQuery(Subproblem subproblem) implements Query {
    /** Keeps a product of two scales inside a double's range. */
    private static final short LOWEST_EXPONENT = -450;

    private static final int PER_VARIABLE = 3;

    /** Exponents of powers of two that the terms stay below. */
    record Sizes(short[] exponents) {
        int loss() {
            return exponents[0];
        }

        /** Bounds a value times its row's slope. */
        int gradient(int variable) {
            return exponents[PER_VARIABLE * variable + 1];
        }

        /** Bounds a value times the root of its row's curvature. */
        int hessianRoot(int variable) {
            return exponents[PER_VARIABLE * variable + 2];
        }

        /** Bounds the inverse of a non-zero value. */
        int inverse(int variable) {
            return exponents[PER_VARIABLE * variable + 3];
        }
    }

    Sizes ask(Data data) throws IOException, InterruptedException {
        return new Sizes(((Aggregate.Maxima) data.ask(this)).values());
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

    private final class Pass implements WorkerThreads.Pass {
        private final short[] exponents = new short[PER_VARIABLE * subproblem.variables() + 1];

        private final TermCache cache;

        Pass(TermCache cache) {
            this.cache = cache;
            Arrays.fill(exponents, (short) (2 * LOWEST_EXPONENT));
            for (int variable = 0; variable < subproblem.variables(); variable++) {
                exponents[PER_VARIABLE * variable + 2] = LOWEST_EXPONENT;
            }
        }

        @Override
        public void add(Block block) {
            Terms terms = cache.get(block);
            for (double loss : terms.losses()) {
                cover(0, loss);
            }
            for (Subproblem.Run run : subproblem.runs(block)) {
                add(run, terms.slopes(), terms.curvatures());
            }
        }

        private void add(Subproblem.Run run, double[] slopes, double[] curvatures) {
            Tile tile = run.tile();
            int at = PER_VARIABLE * run.variable();
            for (int i = run.from(); i < run.to(); i++) {
                double value = tile.value(i);
                cover(at + 1, value * slopes[tile.row(i)]);
                cover(at + 2, value * Math.sqrt(curvatures[tile.row(i)]));
                cover(at + 3, 1 / value);
            }
        }

        private void cover(int at, double term) {
            int exponent = Math.getExponent(term) + 1;
            if (exponent > exponents[at]) {
                exponents[at] = (short) exponent;
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Maxima(exponents);
        }
    }
}
