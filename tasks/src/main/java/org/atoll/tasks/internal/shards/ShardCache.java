package org.atoll.tasks.internal.shards;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javax.inject.Inject;
import org.atoll.tasks.internal.shards.DataSet.Loaded;
import org.jspecify.annotations.Nullable;

/**
 * Loaded shards, as one {@link DataSet} for each loader. It belongs to the evaluator, and so outlives a task's
 * attempts. The latest data set stays; the others give way to a limit on their number, to the memory that shards
 * declare, and to the collector.
 *
 * <p>A loader is known by its class and by its {@link Captures}: all that its {@link ReachableCode} can read.
 */
public final class ShardCache {
    private static final int MAX_DATA_SETS = 32;

    /** So many data sets in a row from one loader's code, with none used twice, are worth a warning. */
    private static final int SUSPICIOUS_READS = 5;

    /** Reads the shards that a data set lacks. */
    @FunctionalInterface
    public interface Filler {
        void fill(Map<Integer, Loaded> shards) throws IOException, InterruptedException;
    }

    /**
     * A loader that keeps reading the shards again.
     *
     * @param changed what differed at its last call; empty if its earlier data is gone
     * @param obstacle why every field counts, if it does
     */
    public record Rereads(int count, List<String> changed, Optional<String> obstacle) {}

    /** What is known of all loaders of one class. */
    private static final class History {
        final ReachableCode code = new ReachableCode();
        int readsInARow;
        boolean reported;
    }

    private final Map<Class<?>, History> histories = new HashMap<>();

    /** The one that was used last comes first. */
    private final Deque<DataSet> dataSets = new ArrayDeque<>();

    /** Keeps the latest data set from the collector. */
    private Map<Integer, Loaded> latest = Map.of();

    @Inject
    ShardCache() {}

    /**
     * Drops every shard that is not listed, and returns a loader's form of those that are. For one thread at a time.
     *
     * @param key stands for what the loader can read, unless it is null
     * @param rereads is called at most once for a loader's code
     */
    public Map<Integer, Loaded> load(
            Class<?> form,
            @Nullable Object key,
            Object loader,
            Collection<Integer> numbers,
            Filler filler,
            Consumer<Rereads> rereads)
            throws IOException, InterruptedException {
        Set<Integer> wanted = Set.copyOf(numbers);
        dataSets.forEach(dataSet -> dataSet.shards().keySet().retainAll(wanted));
        DataSet.Name name = new DataSet.Name(form, loader.getClass(), key);
        List<DataSet> named =
                dataSets.stream().filter(dataSet -> dataSet.name.equals(name)).toList();
        if (key != null) {
            use(named.isEmpty() ? new DataSet(name, null) : named.get(0));
            filler.fill(latest);
            return latest;
        }
        History history = histories.computeIfAbsent(name.code(), absent -> new History());
        Captures before = new Captures(loader, history.code);
        Optional<DataSet> known = named.stream()
                .filter(dataSet -> dataSet.differences(before).isEmpty())
                .findFirst();
        history.readsInARow = known.isPresent() ? 0 : history.readsInARow + 1;
        if (history.readsInARow >= SUSPICIOUS_READS && !history.reported) {
            history.reported = true;
            List<String> changed = named.isEmpty() ? List.of() : named.get(0).differences(before);
            rereads.accept(new Rereads(history.readsInARow, changed, history.code.obstacle()));
        }
        DataSet dataSet = known.orElseGet(() -> new DataSet(name, before));
        use(dataSet);
        boolean runs = !latest.keySet().containsAll(wanted);
        try {
            filler.fill(latest);
        } finally {
            if (runs) {
                hasRun(dataSet, before, new Captures(loader, history.code));
            }
        }
        return latest;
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

    private synchronized void hasRun(DataSet filled, Captures before, Captures after) {
        dataSets.stream().filter(other -> !other.equals(filled)).forEach(other -> other.anotherHasRun(before, after));
        filled.hasRun(before, after);
    }

    private synchronized void use(DataSet dataSet) {
        latest = dataSet.shards();
        dataSets.remove(dataSet);
        dataSets.addFirst(dataSet);
        if (dataSets.size() > MAX_DATA_SETS) {
            dataSets.removeLast();
        }
    }
}
