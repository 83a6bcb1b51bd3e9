package org.atoll.tasks.internal.shards;

import java.lang.ref.SoftReference;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one loader has made of a task's shards, and how that loader is recognised. */
public final class DataSet {
    /** A shard in the form that a task gave it, and the memory that this takes. */
    public static final class Loaded {
        private final Object form;
        private final long heapBytes;
        private final long digestWhenLoaded;

        public Loaded(Object form, long heapBytes) {
            this.form = form;
            this.heapBytes = heapBytes;
            digestWhenLoaded = ContentDigest.quick(form);
        }

        public Object form() {
            return form;
        }

        public long heapBytes() {
            return heapBytes;
        }

        boolean hasChanged() {
            return ContentDigest.quick(form) != digestWhenLoaded;
        }
    }

    /** What must be equal in loaders that share their data. The key is null if the program has given none. */
    record Name(Class<?> form, Class<?> code, @Nullable Object key) {}

    final Name name;

    /** The parts that the loader changes itself, such as a counter. In a new object it must change them again. */
    private final Set<String> written = new HashSet<>();

    /** As the loader last left them. Null if the key stands for them. */
    private @Nullable Captures captures;

    private SoftReference<Map<Integer, Loaded>> shards = new SoftReference<>(new ConcurrentHashMap<>());

    DataSet(Name name, @Nullable Captures captures) {
        this.name = name;
        this.captures = captures;
    }

    /** Returns the loaded shards, which the collector may take while nobody holds them. */
    Map<Integer, Loaded> shards() {
        Map<Integer, Loaded> held = shards.get();
        if (held == null) {
            held = new ConcurrentHashMap<>();
            shards = new SoftReference<>(held);
        }
        return held;
    }

    long heapBytes() {
        return shards().values().stream().mapToLong(Loaded::heapBytes).sum();
    }

    /** Returns what sets a loader of the same name apart from this one's; nothing if they share their data. */
    List<String> differences(Captures now) {
        return captures == null ? List.of() : captures.differences(now, written);
    }

    /** Notes what the loader has changed while it ran. */
    void hasRun(Captures before, Captures after) {
        written.addAll(before.changedIn(after));
        captures = after;
    }

    /** Another loader's change of a part is no reason to read again if this one changes that part too. */
    void anotherHasRun(Captures before, Captures after) {
        if (captures != null) {
            captures.advance(written, before, after);
        }
    }
}
