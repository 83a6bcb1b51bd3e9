package org.atoll.trainer.passes;

import java.lang.ref.SoftReference;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.jspecify.annotations.Nullable;

/**
 * What the latest query has made of each of a worker's blocks, which the next is likely to need again. It is held
 * softly, since the rows may take all the memory that a worker can count on. Safe for many threads.
 *
 * @param <K> says how a value was made
 * @param <V> the value of a block
 */
final class BlockCache<K, V> {
    private @Nullable K lastKey;
    private SoftReference<IdentityHashMap<Block, V>> last = new SoftReference<>(null);

    /** Returns the values of a share's blocks, and makes those that the last call with this key did not. */
    synchronized Function<Block, V> of(K key, List<Rows> share, Function<Block, V> make) {
        IdentityHashMap<Block, V> known = key.equals(lastKey) ? last.get() : null;
        IdentityHashMap<Block, V> values = new IdentityHashMap<>();
        lastKey = key;
        last = new SoftReference<>(values);
        WorkerThreads.blocks(share).forEach(block -> {
            V value = known == null ? null : known.get(block);
            values.put(block, value == null ? make.apply(block) : value);
        });
        return block -> Objects.requireNonNull(values.get(block));
    }
}
