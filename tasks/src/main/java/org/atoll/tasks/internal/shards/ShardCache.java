package org.atoll.tasks.internal.shards;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.inject.Inject;
import org.atoll.tasks.internal.shards.DataSet.Loaded;
import org.jspecify.annotations.Nullable;

/**
 * Loaded shards, as one {@link DataSet} for each loader. It belongs to the evaluator, and so outlives a task's
 * attempts. The latest data set stays; the others give way to a limit on their number, to the memory that shards
 * declare, and to the collector.
 *
 * <p>A loader is known by its class and by what it has captured. A change in a captured variable makes it another
 * loader. So does a change in a field of a captured object, unless the data then proves to be the same: a loader that
 * holds the task seldom uses the task's model.
 */
public final class ShardCache {
    private static final int MAX_DATA_SETS = 32;

    /** Reads the shards that a data set lacks. */
    @FunctionalInterface
    public interface Filler {
        void fill(Map<Integer, Loaded> shards) throws IOException, InterruptedException;
    }

    private record Match(DataSet dataSet, Set<String> changedFields) {}

    /** The one that was used last comes first. */
    private final Deque<DataSet> dataSets = new ArrayDeque<>();

    /** Keeps the latest data set from the collector. */
    private Map<Integer, Loaded> latest = Map.of();

    @Inject
    ShardCache() {}

    /**
     * Drops every shard that is not listed, and returns a loader's form of those that are. For one thread at a time.
     *
     * @param key stands for what the loader has captured, unless it is null
     */
    public Map<Integer, Loaded> load(
            Class<?> form, @Nullable Object key, Object loader, Collection<Integer> numbers, Filler filler)
            throws IOException, InterruptedException {
        Set<Integer> wanted = Set.copyOf(numbers);
        dataSets.forEach(dataSet -> dataSet.shards().keySet().retainAll(wanted));
        DataSet.Name name = new DataSet.Name(form, loader.getClass(), key);
        List<Match> matches = new ArrayList<>();
        for (DataSet dataSet : List.copyOf(dataSets)) {
            Optional<Set<String>> changed =
                    dataSet.name.equals(name) ? dataSet.changedFields(loader) : Optional.empty();
            if (changed.isPresent() && changed.get().isEmpty()) {
                return fill(dataSet, loader, wanted, filler);
            }
            changed.ifPresent(fields -> matches.add(new Match(dataSet, fields)));
        }
        // The old data is digested now, since it may have to make room for the new.
        matches.forEach(match -> match.dataSet.digest());
        DataSet fresh = new DataSet(name, loader);
        Map<Integer, Loaded> shards = fill(fresh, loader, wanted, filler);
        matches.stream()
                .filter(match -> fresh.hasDataOf(match.dataSet))
                .min(Comparator.comparingInt(match -> match.changedFields.size()))
                .ifPresent(match -> {
                    fresh.replace(match.dataSet, match.changedFields);
                    forget(match.dataSet);
                });
        return shards;
    }

    /** Drops the forms that a task has changed in place. Its next attempt would change them a second time. */
    public void dropChanged() {
        dataSets.forEach(dataSet -> dataSet.shards().values().removeIf(Loaded::hasChanged));
    }

    /** Drops data sets other than the latest, the oldest first, until they take no more than this. */
    public synchronized void shrinkOthersTo(long heapBytes) {
        long held = dataSets.stream().skip(1).mapToLong(DataSet::heapBytes).sum();
        Iterator<DataSet> oldestFirst = dataSets.descendingIterator();
        while (held > Math.max(0, heapBytes) && dataSets.size() > 1) {
            held -= oldestFirst.next().heapBytes();
            oldestFirst.remove();
        }
    }

    private Map<Integer, Loaded> fill(DataSet dataSet, Object loader, Set<Integer> wanted, Filler filler)
            throws IOException, InterruptedException {
        use(dataSet);
        boolean runs = !latest.keySet().containsAll(wanted);
        try {
            filler.fill(latest);
        } finally {
            if (runs) {
                dataSet.hasRun(loader);
            }
        }
        return latest;
    }

    private synchronized void use(DataSet dataSet) {
        latest = dataSet.shards();
        dataSets.remove(dataSet);
        dataSets.addFirst(dataSet);
        if (dataSets.size() > MAX_DATA_SETS) {
            dataSets.removeLast();
        }
    }

    private synchronized void forget(DataSet dataSet) {
        dataSets.remove(dataSet);
    }
}
