package org.atoll.tasks;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.tasks.internal.storage.CheckpointFile;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;

/**
 * Saves a master's state in the folder that {@link CheckpointDirectory} names, for its next attempt or the next run of
 * the same job. Without a folder it saves and finds nothing. One task of a job uses it, from one thread at a time.
 *
 * <p>An <em>identity</em> names whatever the state depends on, such as options and a digest of the data. A checkpoint
 * with another identity is refused, with the names of what differs.
 */
public final class Checkpoints {
    private static final String PREFIX = "checkpoint-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "\\d{12}");
    private static final Pattern DRAFT = Pattern.compile("\\." + NAME.pattern() + "\\..*\\.tmp");
    private static final double SHARE_OF_TIME = 0.03;

    /** A job has run for at least this long by the time that its master starts. */
    private static final long START_UP_NANOS = 2_000_000_000L;

    /** Writes a state. */
    @FunctionalInterface
    public interface Writer {
        /** Writes all that the {@link Reader} needs. */
        void write(DataOutput out) throws IOException;
    }

    /**
     * Reads a state.
     *
     * @param <T> its type
     */
    @FunctionalInterface
    public interface Reader<T> {
        /** Reads what the {@link Writer} wrote; the checksum has been verified. */
        T read(DataInput in) throws IOException, InterruptedException;
    }

    private final String folder;
    private final Reporter reporter;
    private final long startedNanos = System.nanoTime() - START_UP_NANOS;

    /** The newest checkpoint known to be whole. It stays until there are two newer ones. */
    private String lastGood = "";

    private long spentNanos;
    private long lastNanos;
    private long lastBytes = 1;

    @Inject
    Checkpoints(@Parameter(CheckpointDirectory.class) String folder, Reporter reporter) {
        this.folder = folder;
        this.reporter = reporter;
    }

    /** Tells whether the job has a folder for checkpoints. */
    public boolean enabled() {
        return !folder.isEmpty();
    }

    /**
     * Tells whether a state of about this size can be saved now, with all saving kept to 3% of the job's time. The
     * first is always due.
     */
    public boolean due(long stateBytes) {
        double expectedNanos = lastNanos * Math.max(1, (double) stateBytes / lastBytes);
        return enabled() && spentNanos + expectedNanos <= SHARE_OF_TIME * (System.nanoTime() - startedNanos);
    }

    /** Writes a checkpoint atomically, and deletes all but it and the one before. */
    public void save(Map<String, String> identity, Writer state) throws IOException {
        if (!enabled()) {
            return;
        }
        long began = System.nanoTime();
        Store store = Store.of(folder);
        store.createFolders(folder);
        List<Entry> older = newestFirst(NAME);
        long number = older.isEmpty() ? 1 : Long.parseLong(older.get(0).name().substring(PREFIX.length())) + 1;
        String name = String.format(Locale.ROOT, "%s%012d", PREFIX, number);
        DataFiles.replace(folder + "/" + name, out -> CheckpointFile.write(out, identity, state));
        String kept = lastGood.isEmpty() && !older.isEmpty() ? older.get(0).name() : lastGood;
        for (Entry stale :
                Stream.concat(older.stream(), newestFirst(DRAFT).stream()).toList()) {
            if (!stale.name().equals(kept)) {
                store.delete(stale.path());
            }
        }
        lastGood = name;
        lastBytes = store.find(folder + "/" + name).map(Entry::bytes).orElse(1L);
        lastNanos = System.nanoTime() - began;
        spentNanos += lastNanos;
    }

    /**
     * Reads the newest checkpoint that is whole, and warns the user of each damaged one that it passes over.
     *
     * @return empty if there is none
     * @throws BadInputException if it has another identity or an unknown format, or if the folder is not writable
     */
    public <T> Optional<T> restore(Map<String, String> identity, Reader<T> state)
            throws IOException, InterruptedException {
        if (!enabled()) {
            return Optional.empty();
        }
        Store.of(folder).createFolders(folder);
        DataFiles.checkWritable(folder + "/" + PREFIX + "probe");
        for (Entry file : newestFirst(NAME)) {
            if (!isIntact(file)) {
                reporter.err("Warning: the checkpoint " + file.path() + " is damaged, and is passed over.");
                continue;
            }
            lastGood = file.name();
            try (InputStream in = DataFiles.open(file.path())) {
                return Optional.of(CheckpointFile.read(in, file.path(), identity, state));
            }
        }
        return Optional.empty();
    }

    private static boolean isIntact(Entry file) throws IOException {
        try (InputStream in = DataFiles.open(file.path())) {
            return CheckpointFile.isIntact(in, file.bytes());
        }
    }

    private List<Entry> newestFirst(Pattern names) throws IOException {
        return Store.of(folder).children(folder, names.asMatchPredicate()).stream()
                .sorted(Comparator.comparing(Entry::name).reversed())
                .toList();
    }
}
