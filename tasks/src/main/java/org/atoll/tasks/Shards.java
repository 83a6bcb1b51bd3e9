package org.atoll.tasks;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.core.internal.elastic.ShardOwnership;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Partitions;
import org.atoll.parameters.Cores;
import org.atoll.parameters.MinWorkers;
import org.atoll.tasks.internal.shards.Assignment;
import org.atoll.tasks.internal.shards.DataSet.Loaded;
import org.atoll.tasks.internal.shards.ShardCache;
import org.atoll.tasks.internal.shards.ShardReader;
import org.jspecify.annotations.Nullable;

/**
 * A task's share of the job's input. The share changes when the job's members do, so a task that outlives such changes
 * asks again before each pass over its data. For one thread at a time.
 */
public final class Shards {
    private static final double DEFAULT_SHARE_OF_HEAP = 0.7;
    private static final int MAX_NAMED_CHANGES = 4;

    /**
     * Turns a shard into the form that a task computes on. With {@code --cores} above 1 it is called from several
     * threads. It is never serialized: it is {@code Serializable} so that a lambda tells Atoll which code it runs.
     *
     * @param <T> that form
     */
    @FunctionalInterface
    public interface Loader<T> extends Serializable {
        /** Reads the shard, and declares what it keeps with {@link Shard#reserve}. */
        T load(Shard shard) throws IOException, InterruptedException;
    }

    private final Assignment assignment;
    private final ShardCache cache;
    private final ShardReader input;
    private final Reporter reporter;
    private final JobInfo job;
    private final int cores;
    private final boolean startsEarly;
    private final AtomicLong reservedBytes = new AtomicLong();
    private final Map<Integer, Long> reportedBytes = new HashMap<>();
    private final RowCounter rowCounter = new RowCounter();
    private boolean hasLoaded;
    private long capacityBytes =
            (long) (DEFAULT_SHARE_OF_HEAP * Runtime.getRuntime().maxMemory());

    @Inject
    Shards(
            Assignment assignment,
            ShardCache cache,
            ShardReader input,
            Reporter reporter,
            JobInfo job,
            @Parameter(Cores.class) int cores,
            @Parameter(MinWorkers.class) int minWorkers) {
        startsEarly = minWorkers > 0;
        this.assignment = assignment;
        this.cache = cache;
        this.input = input;
        this.reporter = reporter;
        this.job = job;
        this.cores = cores;
    }

    /** Returns the shards that this task is to hold now, by ascending number. */
    public List<Shard> current() {
        return assignment.current().stream()
                .map(number -> new Shard(number, input, assignment, bytes -> {}))
                .toList();
    }

    /**
     * Returns the loaded form of each current shard, by its number. The evaluator keeps each loader's forms, even for
     * the task's next attempt, so only a shard that is new to the loader is read. Those that have moved away are
     * dropped first: let go of the last result before this call, and do not change a form.
     *
     * <p>A loader is known by its code and by the contents of all that this code can read: captured variables, fields
     * and static fields. It reads the shards again when one of those has changed, unless it made the change itself.
     *
     * @throws BadInputException if the forms do not fit in memory, or the loader throws for another reason than I/O
     */
    public <T> SortedMap<Integer, T> load(Class<T> form, Loader<? extends T> loader)
            throws IOException, InterruptedException {
        return forms(form, null, loader);
    }

    /**
     * Does the same for a loader that is known by its code and a key, whatever else it can read.
     *
     * @param key an immutable value, which {@code equals} an earlier one only if the loader would make the same forms
     */
    public <T> SortedMap<Integer, T> load(Class<T> form, Object key, Loader<? extends T> loader)
            throws IOException, InterruptedException {
        return forms(form, Objects.requireNonNull(key, "A loader's key must not be null"), loader);
    }

    /**
     * Loads each shard as a list of rows, as {@link #load} does, and numbers the rows of the whole job in the order of
     * the input. If the loader makes one row of each record, a row's number is the record's position in the input.
     *
     * <p>This is a collective: every member of the group calls it, and under {@code Elastic} in a step.
     *
     * @param group the group of all tasks
     * @throws BadInputException as {@code load} does, or if the job's {@code InputFormat} cuts its input out of order
     */
    public <T> NumberedRows<T> loadRows(Group group, Loader<List<T>> loader) throws IOException, InterruptedException {
        return number(group, load(listClass(), loader));
    }

    /** Does the same for a loader that is known by its code and a key, as in {@link #load(Class, Object, Loader)}. */
    public <T> NumberedRows<T> loadRows(Group group, Object key, Loader<List<T>> loader)
            throws IOException, InterruptedException {
        return number(group, load(listClass(), key, loader));
    }

    /**
     * Adds state that belongs to the shards, such as a score for each row. It is one partition for each shard, with the
     * shard's number, and it is always on the task that holds that shard.
     *
     * @param initial makes a shard's first value, a primitive array, as in {@link Elastic#partitions}
     * @throws BadInputException if the job has no shards
     */
    public <T> Partitions<T> partitions(Elastic elastic, Loader<T> initial) {
        if (job.shardCount() == 0) {
            throw new BadInputException(
                    "The program has state for each shard, but the job has no input. Give it one" + " with --input.");
        }
        ShardOwnership shards = new ShardOwnership(job.shardCount(), input.cut(), assignment::current);
        IntFunction<T> first = number -> {
            try {
                return initial.load(new Shard(number, input, assignment, bytes -> {}));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new GroupException("The task was interrupted while it read shard " + number, e);
            }
        };
        return ((ElasticLoop) elastic).partitions(shards, first, callersLine());
    }

    /**
     * Sets the memory that this task can spend on shards. Without a call, it is 70% of the heap.
     *
     * @throws BadInputException if the shards that it holds already take more
     */
    public void capacity(long heapBytes) {
        if (heapBytes != capacityBytes) {
            capacityBytes = heapBytes;
            assignment.capacity(heapBytes);
        }
        makeRoom(reservedBytes.get());
    }

    private <T> NumberedRows<T> number(Group group, SortedMap<Integer, List<T>> share) {
        input.checkInOrder();
        return rowCounter.number(group, share, job.shardCount());
    }

    @SuppressWarnings("unchecked") // The loader's type says what the lists hold.
    private static <T> Class<List<T>> listClass() {
        return (Class<List<T>>) (Class<?>) List.class;
    }

    private <T> SortedMap<Integer, T> forms(Class<T> form, @Nullable Object key, Loader<? extends T> loader)
            throws IOException, InterruptedException {
        assignment.checkMayRead();
        List<Integer> numbers = assignment.current();
        if (!hasLoaded) {
            hasLoaded = true;
            cache.dropChanged();
            // The first slave speaks for all of them.
            if (!assignment.hasInput()
                    && List.of(JobInfo.MASTER, JobInfo.slave(0)).contains(job.task())) {
                reporter.warn("Shards.load returns no data, because the job has no input. Give it one with --input,"
                        + " or set --computed-shards.");
            }
        }
        SortedMap<Integer, T> forms = new TreeMap<>();
        cache.load(form, key, loader, numbers, held -> fill(held, numbers, loader), rereads -> warn(rereads, numbers))
                .forEach((number, loaded) -> forms.put(number, form.cast(loaded.form())));
        return forms;
    }

    /** The task that holds the first shard speaks for all. */
    private void warn(ShardCache.Rereads rereads, List<Integer> numbers) {
        if (!numbers.contains(0)) {
            return;
        }
        List<String> changed =
                rereads.changed().stream().limit(MAX_NAMED_CHANGES).toList();
        reporter.warn("the loader at " + callersLine() + " has read its shards " + rereads.count() + " times in a row."
                + (changed.isEmpty() ? "" : " What was new or had changed: " + String.join(", ", changed) + ".")
                + rereads.obstacle()
                        .map(reason -> " Every field counts, because " + reason + ".")
                        .orElse("")
                + " If its data stays the same, name what the data depends on with shards.load(form, key, loader).");
    }

    private static String callersLine() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !List.of(Shards.class.getName(), ShardCache.class.getName())
                                .contains(frame.getClassName()))
                        .findFirst()
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .orElse("an unknown line"));
    }

    private void fill(Map<Integer, Loaded> held, List<Integer> numbers, Loader<?> loader)
            throws IOException, InterruptedException {
        reservedBytes.set(held.values().stream().mapToLong(Loaded::heapBytes).sum());
        held.forEach(this::report);
        List<Integer> missing =
                numbers.stream().filter(number -> !held.containsKey(number)).toList();
        if (missing.isEmpty()) {
            return;
        }
        ExecutorService threads = Executors.newFixedThreadPool(Math.min(cores, missing.size()));
        try {
            List<Future<Loaded>> loads = new ArrayList<>();
            for (int number : missing) {
                loads.add(threads.submit(() -> loadOne(number, loader)));
            }
            for (int i = 0; i < missing.size(); i++) {
                Loaded loaded = loads.get(i).get();
                held.put(missing.get(i), loaded);
                report(missing.get(i), loaded);
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            } else if (e.getCause() instanceof IOException fault) {
                throw fault;
            }
            throw new IOException("Cannot load a shard: " + e.getCause(), e.getCause());
        } finally {
            threads.shutdownNow();
        }
    }

    private Loaded loadOne(int number, Loader<?> loader) throws IOException, InterruptedException {
        AtomicLong size = new AtomicLong();
        Shard shard = new Shard(number, input, assignment, bytes -> {
            size.addAndGet(bytes);
            makeRoom(reservedBytes.addAndGet(bytes));
        });
        try {
            return new Loaded(loader.load(shard), size.get());
        } catch (IOException | RuntimeException e) {
            shard.failure.explain(e, shard);
            throw e;
        }
    }

    /** The latest loader's shards must fit. Those of other loaders can be read again, and so give way. */
    private void makeRoom(long neededBytes) {
        if (neededBytes > capacityBytes) {
            throw doesNotFit();
        }
        cache.shrinkOthersTo(capacityBytes - neededBytes);
    }

    /** For the same reason, the driver reckons with a shard's largest form. */
    private void report(int number, Loaded loaded) {
        if (loaded.heapBytes() > reportedBytes.getOrDefault(number, -1L)) {
            reportedBytes.put(number, loaded.heapBytes());
            assignment.loaded(number, loaded.heapBytes());
        }
    }

    private BadInputException doesNotFit() {
        return new BadInputException("The data does not fit: a worker's share takes more than the "
                + (Math.max(0, capacityBytes) >> 20) + " MB that it has for data. Raise --memory or --workers"
                + (startsEarly ? ", and --min-workers with it." : "."));
    }
}
