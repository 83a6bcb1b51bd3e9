package org.atoll.tasks.internal.shards;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;

/** Loaded shards. It belongs to the evaluator, and so outlives a task's attempts. Safe for many threads. */
public final class ShardCache {
    /** A shard in the form that a task gave it, and the memory that this takes. */
    public record Loaded(Object form, long heapBytes) {}

    private final Map<Integer, Loaded> shards = new ConcurrentHashMap<>();

    @Inject
    ShardCache() {}

    /** Drops every shard that is not listed, or that is not in the wanted form. */
    public void retain(Collection<Integer> numbers, Class<?> form) {
        shards.keySet().retainAll(Set.copyOf(numbers));
        shards.values().removeIf(loaded -> !form.isInstance(loaded.form()));
    }

    public @Nullable Loaded get(int number) {
        return shards.get(number);
    }

    public void put(int number, Loaded loaded) {
        shards.put(number, loaded);
    }

    public long heapBytes() {
        return shards.values().stream().mapToLong(Loaded::heapBytes).sum();
    }
}
