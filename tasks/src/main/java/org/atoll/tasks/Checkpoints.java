package org.atoll.tasks;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.checkpoint.CheckpointName;
import org.atoll.core.internal.checkpoint.SaveBudget;
import org.atoll.parameters.CheckpointAnyInput;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.tasks.internal.storage.CheckpointFolder;
import org.atoll.tasks.internal.storage.CheckpointFolder.Saved;
import org.atoll.tasks.internal.storage.CheckpointFolder.Verified;
import org.atoll.tasks.internal.storage.FileIdentity;
import org.atoll.tasks.internal.storage.LastCheckpoint;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Retry;
import org.atoll.tasks.internal.storage.WriteException;
import org.jspecify.annotations.Nullable;

/**
 * Saves a master's state in the folder that {@link CheckpointDirectory} names, for its next attempt or the next run of
 * the same job. Without a folder it saves and finds nothing. For one thread at a time.
 *
 * <p>An <em>identity</em> names whatever the state depends on, such as options. Atoll adds a digest of the input,
 * unless the job sets {@link CheckpointAnyInput}, and one of each file that the job was given. Checkpoints with another
 * identity are never deleted, and only {@link #restoreOther} reads them. Any job or task may restore those with its
 * identity, but only one task may save them.
 */
public final class Checkpoints {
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

    private final CheckpointFolder folder;
    private final Reporter reporter;
    private final JobInfo job;
    private final LastCheckpoint last;
    private final FileIdentity files;
    private final SaveBudget budget = new SaveBudget();

    /** The newest checkpoint known to be whole. It stays until there are two newer ones. */
    private @Nullable CheckpointName lastGood;

    /** The highest number at this attempt's first listing, or -1 before it. Higher ones were saved while it ran. */
    private long numberAtStart = -1;

    private boolean failing;

    @Inject
    Checkpoints(
            @Parameter(CheckpointDirectory.class) String folder,
            Reporter reporter,
            JobInfo job,
            LastCheckpoint last,
            FileIdentity files) {
        this.files = files;
        this.last = last;
        this.folder = new CheckpointFolder(folder);
        this.reporter = reporter;
        this.job = job;
    }

    /** Tells whether the job has a folder for checkpoints. */
    public boolean enabled() {
        return !folder.path().isEmpty();
    }

    /**
     * Tells whether a state of about this size can be saved now, with all saving kept to 3% of the job's time. The
     * first is always due, and so is one when the cluster has given notice that it will end the task.
     */
    public boolean due(long stateBytes) {
        return enabled() && (last.isWanted() || budget.allows(stateBytes));
    }

    /**
     * Writes a checkpoint atomically, and deletes all with this identity but it and the one before. If the file system
     * fails, as a full one does, this warns the user and returns, and the earlier checkpoints stay.
     *
     * @throws IOException if {@code state} throws one of its own, or if the thread is interrupted
     * @throws BadInputException if another task has saved with this identity
     */
    public void save(Map<String, String> identity, Writer state) throws IOException {
        if (!enabled()) {
            return;
        }
        last.checkMaySave();
        long began = System.nanoTime();
        try {
            write(identity, state);
            last.saved();
        } catch (WriteException e) {
            if (Retry.isInterrupt(e)) {
                throw e;
            }
            warnOfFailure(String.valueOf(e.getMessage()));
        }
        budget.spent(System.nanoTime() - began);
    }

    /**
     * Reads the newest checkpoint with this identity that is whole, and warns the user of each damaged one that it
     * skips. An error in reading is retried, and is never a reason to take an older checkpoint.
     *
     * @return empty if there is none
     * @throws BadInputException if it has an unknown format; if several tasks have saved with this identity; or if a
     *     task's first attempt finds none, and the folder is not writable or has that task's checkpoints with another
     *     identity
     */
    public <T> Optional<T> restore(Map<String, String> identity, Reader<T> state)
            throws IOException, InterruptedException {
        if (!enabled()) {
            return Optional.empty();
        }
        Set<String> damaged = new LinkedHashSet<>();
        Optional<Verified> newest = reading(() -> openNewest(identity, damaged));
        damaged.forEach(this::warnOfDamage);
        if (newest.isPresent()) {
            lastGood = newest.get().name();
            Map<String, String> wanted =
                    isOfEarlierRelease(lastGood, identity) ? files.earlierFormOf(identity) : files.addTo(identity);
            return Optional.of(newest.get().read(wanted, state::read, BadInputException::new));
        }
        if (job.attempt() == 1) {
            requireWritable();
        }
        return Optional.empty();
    }

    /**
     * Reads a checkpoint that this task saved with another identity, as an earlier version of the program did. Call it
     * before {@link #restore}, which would refuse that checkpoint. The newest whole one that has a reader is taken.
     *
     * @param readers given a checkpoint's identity, returns its reader, or nothing if it is of no use
     * @return empty if none has a reader, or if there is a checkpoint with {@code identity}
     * @throws BadInputException if a task's first attempt finds one, and the folder is not writable
     */
    public <T> Optional<T> restoreOther(
            Map<String, String> identity, Function<Map<String, String>, Optional<Reader<T>>> readers)
            throws IOException, InterruptedException {
        if (!enabled()) {
            return Optional.empty();
        }
        List<String> damaged = new ArrayList<>();
        for (Saved saved : reading(() -> othersUnlessOwn(identity))) {
            Optional<Map<String, String>> theirs = reading(() -> CheckpointFolder.identityOf(saved));
            Optional<Reader<T>> reader = theirs.flatMap(readers);
            if (reader.isEmpty()) {
                continue;
            } else if (job.attempt() == 1) {
                requireWritable();
            }
            Optional<Verified> whole = reading(() -> CheckpointFolder.open(saved));
            if (whole.isPresent()) {
                damaged.forEach(this::warnOfDamage);
                return Optional.of(whole.get().read(theirs.orElseThrow(), reader.get()::read, BadInputException::new));
            }
            damaged.add(saved.file().path());
        }
        return Optional.empty();
    }

    private List<Saved> othersUnlessOwn(Map<String, String> identity) throws IOException {
        List<Saved> all = list();
        return withIdentity(identity, all).isEmpty() ? byThisTask(all) : List.of();
    }

    private List<Saved> byThisTask(List<Saved> all) {
        return all.stream().filter(saved -> saved.name().isBy(job.task())).toList();
    }

    private <T> T reading(Retry.Operation<T> read) throws IOException {
        try {
            return Retry.get(read);
        } catch (IOException e) {
            throw Retry.isInterrupt(e)
                    ? e
                    : new IOException("Cannot read the checkpoints in " + folder.path() + ": " + Listing.reason(e), e);
        }
    }

    private void warnOfDamage(String file) {
        reporter.warn("the checkpoint " + file + " is damaged, and is skipped.");
    }

    private Optional<Verified> openNewest(Map<String, String> identity, Set<String> damaged) throws IOException {
        List<Saved> all = list();
        List<Saved> own = withIdentity(identity, all);
        requireOneWriter(own, Stream.empty());
        // Reading another identity refuses it by name. A later attempt must not be refused: the other job came second.
        List<Saved> candidates = own.isEmpty() && job.attempt() == 1 ? byThisTask(all) : own;
        for (Saved saved : candidates) {
            Optional<Verified> whole = CheckpointFolder.open(saved);
            if (whole.isPresent()) {
                return whole;
            }
            damaged.add(saved.file().path());
        }
        return Optional.empty();
    }

    /** No work has been done yet, so this is the time to refuse a folder that would keep none. */
    private void requireWritable() throws IOException {
        try {
            Retry.run(folder::probe);
        } catch (WriteException e) {
            if (Retry.isInterrupt(e)) {
                throw e;
            }
            throw new BadInputException(e.getMessage() + " Give --checkpoint another folder.", e);
        }
    }

    private void write(Map<String, String> stated, Writer state) throws IOException {
        Map<String, String> identity = files.addTo(stated);
        String series = CheckpointName.seriesOf(identity);
        List<Saved> all = WriteException.naming(folder.path(), this::list);
        CheckpointName name = new CheckpointName(highestNumber(all) + 1, series, job.task(), job.attempt());
        List<Saved> own = WriteException.naming(folder.path(), () -> withIdentity(stated, all));
        requireOneWriter(own, Stream.of(name));
        List<CheckpointName> older = own.stream().map(Saved::name).toList();
        List<CheckpointName> recent =
                older.stream().filter(other -> other.number() > numberAtStart).toList();
        if (recent.stream().anyMatch(other -> other.isBy(job.task()) && other.attempt() > job.attempt())) {
            // An evicted attempt that still runs would put its old state ahead of its replacement's.
            warnOfFailure("A later attempt of " + job.task() + " saves to " + folder.path() + ".");
            return;
        }
        try {
            budget.wrote(folder.write(name, identity, state::write));
        } catch (WriteException e) {
            if (isOvertaken(name)) {
                return;
            }
            throw e;
        }
        // Of two tasks that save at once, the one that ends last sees the other's.
        requireOneWriter(WriteException.naming(folder.path(), () -> withIdentity(stated, list())), Stream.empty());
        CheckpointName before = lastGood != null && older.contains(lastGood)
                ? lastGood
                : older.stream().findFirst().orElse(name);
        // One of an earlier release is not kept, since a job with other bytes in its input would take it for its own.
        Predicate<CheckpointName> kept =
                other -> other.equals(before) && other.series().equals(series);
        // Only lower numbers go, so the newest checkpoint survives any number of writers.
        folder.delete(other -> (other.belongsTo(series) || older.contains(other))
                && other.number() < name.number()
                && !kept.test(other));
        lastGood = name;
        failing = false;
    }

    /** Whoever saves a newer checkpoint of a series deletes the drafts of older ones, and nothing is lost by that. */
    private boolean isOvertaken(CheckpointName name) throws WriteException {
        return WriteException.naming(folder.path(), this::list).stream()
                .map(Saved::name)
                .anyMatch(other -> other.belongsTo(name.series()) && other.number() > name.number());
    }

    private List<Saved> withIdentity(Map<String, String> stated, List<Saved> all) throws IOException {
        String series = CheckpointName.seriesOf(files.addTo(stated));
        if (all.stream().allMatch(saved -> saved.name().belongsTo(series))) {
            return all;
        }
        String earlier = CheckpointName.seriesOf(files.earlierFormOf(stated));
        return all.stream()
                .filter(saved -> saved.name().belongsTo(series) || saved.name().belongsTo(earlier))
                .toList();
    }

    private boolean isOfEarlierRelease(CheckpointName name, Map<String, String> stated) throws IOException {
        return !name.series().equals(CheckpointName.seriesOf(files.addTo(stated)))
                && name.belongsTo(CheckpointName.seriesOf(files.earlierFormOf(stated)));
    }

    /** Nothing shows whether two tasks mean one state or each its own, and a restore would give one the other's. */
    private void requireOneWriter(List<Saved> own, Stream<CheckpointName> next) {
        List<String> writers = Stream.concat(own.stream().map(Saved::name), next)
                .map(CheckpointName::task)
                .filter(task -> !task.isEmpty())
                .distinct()
                .sorted()
                .toList();
        if (writers.size() > 1) {
            throw new BadInputException(writers.get(0) + " and " + writers.get(1)
                    + " save checkpoints with one identity in " + folder.path()
                    + ", so either could restore the other's. If each task has a state of its own, add the task's id to"
                    + " the identity. If all have the same, let one task, chosen by its id, save it, or use Elastic."
                    + " Then give --checkpoint a new folder.");
        }
    }

    private List<Saved> list() throws IOException {
        List<Saved> all = folder.list();
        if (numberAtStart < 0) {
            numberAtStart = highestNumber(all);
        }
        return all;
    }

    private static long highestNumber(List<Saved> newestFirst) {
        return newestFirst.isEmpty() ? 0 : newestFirst.get(0).name().number();
    }

    private void warnOfFailure(String reason) {
        if (!failing) {
            reporter.warn("a checkpoint was not saved. " + reason
                    + " The job goes on, and this is not repeated until one has been saved.");
        }
        failing = true;
    }
}
