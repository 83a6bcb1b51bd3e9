package org.atoll.spark;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A worker's share of the partitions, in its memory. Every partition is in exactly one worker's share.
 *
 * @param <D> what the program keeps of a partition
 */
public final class Shards<D> {
    interface Reader<D> {
        D read(int partition) throws Exception;
    }

    private final Supplier<List<Integer>> share;
    private final Reader<D> reader;
    private final SortedMap<Integer, D> loaded = new TreeMap<>();

    Shards(Supplier<List<Integer>> share, Reader<D> reader) {
        this.share = share;
        this.reader = reader;
    }

    /**
     * Returns the partitions that this worker holds now, by their numbers, and reads those that are new to it. The
     * share changes with the members, so call this in every step, and do not change what it returns.
     */
    public SortedMap<Integer, D> load() throws Exception {
        List<Integer> numbers = share.get();
        loaded.keySet().retainAll(Set.copyOf(numbers));
        for (int number : numbers) {
            if (!loaded.containsKey(number)) {
                loaded.put(number, reader.read(number));
            }
        }
        return Collections.unmodifiableSortedMap(new TreeMap<>(loaded));
    }
}
