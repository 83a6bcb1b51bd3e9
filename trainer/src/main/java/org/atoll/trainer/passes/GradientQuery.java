package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/** Asks for the mean loss of a model, and its gradient. */
public record GradientQuery(Expansion at, double lossBound, double slopeBound) implements ExpansionQuery {
    /**
     * The mean loss and its gradient.
     *
     * @param lossError the most by which fixed point may have cut the loss short
     * @param termError the same for a row's term of the gradient, as a share of its column's bound
     */
    public record Answer(double loss, double lossError, double[] gradient, double termError) {}

    public Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        return new Answer(
                losses().wideValue(sums, at.model().length)
                        / (double) at.columns().rows(),
                losses().wideResolution(),
                at.columns().means(sums, at.loss().outputs(), slopeFactor()),
                1 / slopeFactor() + Math.ulp(slopeBound));
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        TermCache cache = threads.terms(at);
        return threads.run(share, () -> new Pass(cache));
    }

    @Override
    public int sumsPerFeature() {
        return at.loss().outputs();
    }

    private double slopeFactor() {
        return FixedPoint.of(slopeBound, at.columns().rows()).factor();
    }

    private FixedPoint losses() {
        return FixedPoint.of(lossBound, at.columns().rows());
    }

    private final class Pass implements WorkerThreads.Pass {
        private final FixedPoint losses = losses();
        private final Scratch scratch = new Scratch();
        private final TermCache cache;

        /** The gradient's sums, and the two words of the loss. */
        private final Sums sums =
                FixedPoint.sums(at.model().length + 2, at.columns().rows());

        Pass(TermCache cache) {
            this.cache = cache;
        }

        @Override
        public void add(Block block) {
            Terms terms = cache.get(block);
            for (double loss : terms.losses()) {
                losses.addWide(loss, sums, at.model().length);
            }
            at.columns()
                    .addTerms(
                            block,
                            terms.slopes(slopeFactor(), scratch),
                            at.loss().outputs(),
                            sums.units());
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Sums(sums.units());
        }
    }
}
