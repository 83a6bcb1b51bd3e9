package org.atoll.tasks.internal.shards;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

    /** The parts that the loader changes itself, such as a counter. They count by their place, not by their content. */
    private final Set<String> written = new HashSet<>();

    /** The fields whose change was found to make no difference to the data, such as the task's model. */
    private final Set<String> unused = new HashSet<>();

    private final Map<Integer, Long> digests = new HashMap<>();

    /** Null if the key stands for them. */
    private @Nullable Captures captures;

    private SoftReference<Map<Integer, Loaded>> shards = new SoftReference<>(new ConcurrentHashMap<>());

    DataSet(Name name, Object loader) {
        this.name = name;
        captures = name.key == null ? new Captures(loader, unused) : null;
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

    /**
     * Compares a loader of the same name with this one's. Returns nothing if it is another loader, and otherwise the
     * fields that have changed since in the objects that both hold.
     */
    Optional<Set<String>> changedFields(Object loader) {
        if (captures == null) {
            return Optional.of(Set.of());
        }
        Captures now = new Captures(loader, unused);
        Set<String> changed = new HashSet<>(captures.changedIn(now));
        changed.removeAll(written);
        boolean same = captures.movedIn(now).stream().noneMatch(written::contains)
                && captures.fieldsSharedWith(now).containsAll(changed);
        return same ? Optional.of(changed) : Optional.empty();
    }

    /** Notes what the loader has changed while it ran. */
    void hasRun(Object loader) {
        if (captures != null) {
            Captures after = new Captures(loader, unused);
            written.addAll(captures.changedIn(after));
            captures = after;
        }
    }

    /** Takes the place of a data set that proved equal to this one, although these fields had changed. */
    void replace(DataSet equal, Set<String> changedFields) {
        unused.addAll(equal.unused);
        unused.addAll(changedFields);
    }

    /** Notes a digest of each loaded shard, for {@link #hasDataOf}. */
    void digest() {
        shards().forEach(
                        (number, loaded) -> digests.computeIfAbsent(number, absent -> ContentDigest.full(loaded.form)));
    }

    /** Returns whether it has shards in common with one that has been digested, and all of those are equal. */
    boolean hasDataOf(DataSet other) {
        digest();
        List<Integer> common =
                digests.keySet().stream().filter(other.digests::containsKey).toList();
        return !common.isEmpty()
                && common.stream().allMatch(number -> Objects.equals(digests.get(number), other.digests.get(number)));
    }
}
