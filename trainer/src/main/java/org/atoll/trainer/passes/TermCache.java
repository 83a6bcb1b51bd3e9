package org.atoll.trainer.passes;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import org.atoll.trainer.libsvm.Block;

/**
 * The blocks' {@link Terms} at one model, which the three passes of a Newton step share. They are held softly, since a
 * worker's rows may take all the memory that it can count on. Safe for many threads.
 */
final class TermCache {
    private final Subproblem subproblem;
    private SoftReference<Map<Block, Terms>> blocks = new SoftReference<>(null);

    TermCache(Subproblem subproblem) {
        this.subproblem = subproblem;
    }

    /** Tells whether another subproblem has the same terms. Its variables do not matter. */
    boolean isFor(Subproblem other) {
        return Arrays.equals(subproblem.model(), other.model())
                && subproblem.loss().equals(other.loss())
                && subproblem.columns().indexBase() == other.columns().indexBase();
    }

    Terms get(Block block) {
        Terms terms = known().get(block);
        if (terms == null) {
            terms = subproblem.terms(block);
            known().put(block, terms);
        }
        return terms;
    }

    private synchronized Map<Block, Terms> known() {
        Map<Block, Terms> known = blocks.get();
        if (known == null) {
            known = Collections.synchronizedMap(new IdentityHashMap<>());
            blocks = new SoftReference<>(known);
        }
        return known;
    }
}
