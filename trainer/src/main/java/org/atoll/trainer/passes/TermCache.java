package org.atoll.trainer.passes;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.atoll.trainer.libsvm.Block;
import org.jspecify.annotations.Nullable;

/**
 * The blocks' {@link Terms} at one model, which the passes of a Newton step share. They are held softly and only up to
 * a share of the heap, since a worker's rows may take all the memory that it can count on. Safe for many threads.
 */
final class TermCache {
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final Expansion at;
    private final IdentityHashMap<Block, SoftReference<Terms>> blocks = new IdentityHashMap<>();
    private long bytes;

    TermCache(Expansion at) {
        this.at = at;
    }

    boolean isFor(Expansion other) {
        return Arrays.equals(at.model(), other.model())
                && at.productBound() == other.productBound()
                && at.loss().equals(other.loss())
                && at.columns().indexBase() == other.columns().indexBase();
    }

    Terms get(Block block) {
        Terms terms = known(block);
        if (terms == null) {
            terms = at.terms(block);
            keep(block, terms);
        }
        return terms;
    }

    private synchronized @Nullable Terms known(Block block) {
        SoftReference<Terms> kept = blocks.get(block);
        return kept == null ? null : kept.get();
    }

    private synchronized void keep(Block block, Terms terms) {
        bytes += (long) Double.BYTES * block.rows() * (at.loss().outputs() + 2);
        if (bytes <= MAX_BYTES) {
            blocks.put(block, new SoftReference<>(terms));
        }
    }
}
