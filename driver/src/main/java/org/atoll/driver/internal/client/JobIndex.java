package org.atoll.driver.internal.client;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.atoll.core.internal.net.Daemon;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.FolderLock;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.atoll.driver.internal.spec.Invocation;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/** A user's jobs: those that Atoll's home has a folder or a link for. */
public final class JobIndex {
    private static final Logger LOG = Logger.getLogger(JobIndex.class.getName());
    /** For all runtimes together. A cluster that is away must not hold up the list of other jobs. */
    private static final Duration STATE_LIMIT = Duration.ofSeconds(10);

    private static final String UNKNOWN = "unknown";

    /** A job, as it was when it was listed. Times are epoch milliseconds. */
    public record Listed(
            String id,
            String name,
            String state,
            Path folder,
            String runtime,
            long startTime,
            @Nullable Long endTime,
            List<String> commandLine) {}

    private final Path index;

    public JobIndex() {
        this(JobFolder.index());
    }

    JobIndex(Path index) {
        this.index = index;
    }

    /** Returns the job that was started last, or throws {@link BadInputException}. */
    public JobFolder latest() throws IOException {
        return folders().stream()
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no job in " + index + " yet."));
    }

    /** Returns the jobs, the newest first. It changes nothing. */
    public List<Listed> list() throws IOException, InterruptedException {
        List<JobFolder> folders = folders();
        ExecutorService askers = Executors.newFixedThreadPool(8, Daemon.factory("atoll-list"));
        try {
            List<Callable<String>> questions = folders.stream()
                    .<Callable<String>>map(folder -> () -> state(folder))
                    .toList();
            List<Future<String>> states = askers.invokeAll(questions, STATE_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
            List<Listed> jobs = new ArrayList<>();
            for (int i = 0; i < folders.size(); i++) {
                jobs.add(listed(folders.get(i), answer(folders.get(i), states.get(i))));
            }
            return jobs;
        } finally {
            askers.shutdownNow();
        }
    }

    /** Removes the jobs that ended at least this long ago, unless this is a dry run, and returns them. */
    public List<Listed> clean(Duration age, boolean dryRun) throws IOException, InterruptedException {
        if (age.isNegative()) {
            throw new IllegalArgumentException("The age is negative: " + age);
        }
        long now = System.currentTimeMillis();
        List<Listed> removed = new ArrayList<>();
        for (Listed job : list()) {
            if (job.endTime() != null
                    && Duration.ofMillis(now - job.endTime()).compareTo(age) >= 0
                    && (dryRun || remove(job))) {
                removed.add(job);
            }
        }
        return removed;
    }

    /** A folder that this release cannot read is left alone, and so is a link whose folder has gone to another job. */
    private List<JobFolder> folders() throws IOException {
        if (!Files.isDirectory(index)) {
            return List.of();
        }
        List<JobFolder> folders = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(index)) {
            for (Path entry : entries) {
                try {
                    Optional.of(JobFolder.open(entry.toRealPath()))
                            .filter(folder -> entry.endsWith(folder.id()) || !Files.isSymbolicLink(entry))
                            .ifPresent(folders::add);
                } catch (IOException | BadInputException e) {
                    LOG.log(Level.FINE, entry + " is no job's folder", e);
                }
            }
        }
        folders.sort(Comparator.comparingLong(
                        (JobFolder folder) -> folder.description().startTime())
                .reversed());
        return folders;
    }

    private static String state(JobFolder folder) throws IOException, InterruptedException {
        Optional<LoggedEvent.State> recorded = EventLog.finalState(folder);
        if (recorded.isPresent()) {
            return name(recorded.get());
        }
        try (JobRuntime.Handle job = RuntimeKind.attach(folder)) {
            DriverState state = job.await(null, Duration.ZERO);
            if (state instanceof DriverState.Ended ended) {
                return name(LoggedEvent.State.of(ended.outcome().kind()));
            }
            if (new AttachedJob(folder, job).isOutOfSight(state)) {
                return UNKNOWN;
            }
            return state instanceof DriverState.Running ? "running" : "starting";
        }
    }

    private static String answer(JobFolder folder, Future<String> state) throws InterruptedException {
        try {
            return state.get();
        } catch (ExecutionException | CancellationException e) {
            LOG.log(Level.FINE, "The runtime of " + folder.id() + " did not answer", e);
            return EventLog.finalState(folder).map(JobIndex::name).orElse(UNKNOWN);
        }
    }

    private static String name(LoggedEvent.State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    private static Listed listed(JobFolder folder, String state) {
        JobFolder.Description job = folder.description();
        boolean ended =
                Stream.of(LoggedEvent.State.values()).map(JobIndex::name).anyMatch(state::equals);
        return new Listed(
                job.id(),
                job.name(),
                state,
                folder.path(),
                job.runtime(),
                job.startTime(),
                ended ? Math.max(job.startTime(), folder.events().toFile().lastModified()) : null,
                job.invocation() == null ? List.of() : job.invocation().commandLine());
    }

    /** Deletes Atoll's own files, and then the folder if nothing else is in it. */
    private boolean remove(Listed job) throws IOException, InterruptedException {
        // A detached job's model comes back when its end is first seen.
        try (AttachedJob attached = AttachedJob.find(job.folder().toString())) {
            if (!EventLog.isFinished(attached.folder())) {
                attached.hasEnded();
            }
        }
        try (FolderLock lock = FolderLock.take(job.folder())) {
            JobFolder folder = JobFolder.open(job.folder());
            if (!folder.id().equals(job.id()) || !EventLog.isFinished(folder)) {
                return false;
            }
            List<Path> kept = usersPaths(folder.description().invocation());
            folder.entries().stream()
                    .filter(entry -> kept.stream().noneMatch(path -> path.startsWith(entry)))
                    .forEach(LocalFiles::delete);
            lock.deleteFile();
        } catch (BadInputException inUse) {
            return false;
        }
        if (Files.isSymbolicLink(index.resolve(job.id()))) {
            Files.delete(index.resolve(job.id()));
        }
        try {
            Files.delete(job.folder());
        } catch (DirectoryNotEmptyException e) {
            LOG.log(Level.FINE, "The user's own files stay", e);
        }
        return true;
    }

    /** Returns where the job read and wrote on this machine, which may be inside its own folder. */
    private static List<Path> usersPaths(@Nullable Invocation invocation) throws IOException {
        List<Path> paths = new ArrayList<>();
        if (invocation != null) {
            for (String name : Stream.concat(invocation.inputs().stream(), invocation.outputs().stream())
                    .toList()) {
                Path path = Path.of(invocation.directory()).resolve(name.replaceFirst("^file:", ""));
                if (Files.exists(path)) {
                    paths.add(path.toRealPath());
                }
            }
        }
        return paths;
    }
}
