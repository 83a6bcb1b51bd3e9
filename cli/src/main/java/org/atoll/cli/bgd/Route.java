package org.atoll.cli.bgd;

import java.util.BitSet;
import org.atoll.trainer.passes.Aggregate;

/** How a round's models go out and its sums come back. The model that is trained does not depend on it. */
enum Route {
    /** Whole vectors are broadcast and reduced. */
    WHOLE,

    /** The parts for the features that any row uses are broadcast and reduced. */
    USED,

    /** Each slave gets the weights of the features that its own rows use, and returns the sums of those. */
    OWN;

    /** Packing takes a pass over each vector, which a smaller saving would not repay. */
    private static final double MAX_USED_SHARE = 0.75;

    /**
     * The master's link sets the pace. It carries a feature once in a broadcast, but once for each of its slaves in a
     * scatter. So a scatter, which spares the slaves' links, serves only if features have about one slave each.
     */
    private static final double MAX_SLAVES_PER_FEATURE = 1.125;

    static Route choose(Aggregate.Usage usage, int width, int slaves) {
        int used = BitSet.valueOf(usage.features()).cardinality();
        if (slaves > 1 && (double) usage.uses() <= MAX_SLAVES_PER_FEATURE * used) {
            return OWN;
        }
        return used <= MAX_USED_SHARE * width ? USED : WHOLE;
    }
}
