package org.atoll.trainer.passes;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that the latest query has made from a worker's own, which the next is likely to need again. They are held
 * softly, since the rows may take all the memory that a worker can count on. Safe for many threads.
 *
 * @param <K> says how they were made
 */
final class DerivedRows<K> {
    private @Nullable K lastKey;
    private SoftReference<IdentityHashMap<Block, Block>> last = new SoftReference<>(null);

    synchronized List<Rows> of(K key, List<Rows> share, UnaryOperator<Block> derive) {
        IdentityHashMap<Block, Block> known = key.equals(lastKey) ? last.get() : null;
        IdentityHashMap<Block, Block> used = new IdentityHashMap<>();
        lastKey = key;
        last = new SoftReference<>(used);
        List<Rows> derived = new ArrayList<>();
        for (Rows rows : share) {
            List<Block> blocks = new ArrayList<>();
            for (Block block : rows.blocks()) {
                Block made = known == null ? null : known.get(block);
                made = made == null ? derive.apply(WorkerThreads.unlessInterrupted(block)) : made;
                used.put(block, made);
                blocks.add(made);
            }
            derived.add(new Rows(rows.file(), blocks, rows.hasIndexZero(), rows.highestIndex()));
        }
        return derived;
    }
}
