package org.atoll.driver.internal.client;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.FolderLock;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Lease;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.monitoring.rpc.DriverClient;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.StatusFiles;
import org.atoll.driver.internal.monitoring.status.Timeline;
import org.atoll.driver.internal.monitoring.web.Page;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobOutputs;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.MemberInfo;
import org.jspecify.annotations.Nullable;

/** A job that was started earlier. Its driver is asked while there is one, and its folder and runtime otherwise. */
public final class AttachedJob implements Closeable {
    /** How long to go on trying a driver that should be there. */
    private static final Duration DRIVER_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(100);
    private static final Logger LOG = Logger.getLogger(AttachedJob.class.getName());

    /** The job has ended, and was asked for something that only a running job can give. */
    public static final class EndedException extends IOException {
        private static final long serialVersionUID = 1L;

        private EndedException(String message) {
            super(message);
        }
    }

    /** A question for the driver; with no answer, it is asked again. */
    private interface Question<T> {
        Optional<T> ask(DriverClient driver) throws IOException;
    }

    private final JobFolder folder;
    private final JobRuntime.Handle handle;

    AttachedJob(JobFolder folder, JobRuntime.Handle handle) {
        this.folder = folder;
        this.handle = handle;
    }

    /** Finds a job by its id or its folder, or throws {@code BadInputException}. */
    public static AttachedJob find(String job) throws IOException {
        JobFolder folder = JobFolder.find(job);
        return new AttachedJob(folder, RuntimeKind.attach(folder));
    }

    public JobFolder folder() {
        return folder;
    }

    /** Returns the driver's status or, with none to ask, the last one saved, corrected by what the runtime knows. */
    public JobStatus status() throws IOException, InterruptedException {
        JobStatus saved = saved();
        if (saved.state().isFinal() && EventLog.isFinished(folder)) {
            return saved;
        }
        if (state() instanceof DriverState.Starting) {
            return saved.outdated(
                    handle.remoteClient().map(this::whereabouts).orElse("The job is waiting for its driver to start."));
        }
        Optional<JobStatus> live =
                ask(isUnreachable() ? Duration.ZERO : STATUS_TIMEOUT, driver -> Optional.of(driver.status()));
        if (live.isPresent()) {
            if (live.get().state().isFinal()) {
                awaitEnd(DRIVER_TIMEOUT);
            }
            return live.get();
        }
        if (state() instanceof DriverState.Ended ended) {
            JobStatus last = saved();
            JobStatus over = last.state().isFinal() ? last : last.ended(ended.outcome());
            return silentClient()
                    .map(client -> over.outdated("The job's output has not been brought back. " + whereabouts(client)))
                    .orElse(over);
        }
        return saved().outdated(handle.remoteClient()
                .map(client -> "The driver does not answer this host, so this is the last status that was saved. "
                        + whereabouts(client))
                .orElse("The driver does not answer. This is the last that it said."));
    }

    /**
     * Returns the members in rank order, or empty if the job has not formed when the time is up.
     *
     * @throws EndedException if it never will
     */
    public Optional<List<MemberInfo>> members(Duration timeout) throws IOException, InterruptedException {
        if (isUnreachable()) {
            requireReachable();
        }
        Optional<List<MemberInfo>> members =
                ask(timeout, driver -> Optional.of(driver.members()).filter(list -> !list.isEmpty()));
        if (members.isEmpty()) {
            requireLive();
            requireReachable();
        }
        return members;
    }

    /**
     * Sets the number of workers, and does not wait for them.
     *
     * @throws IllegalArgumentException with the reason, if the job cannot run on that many
     */
    public void scale(int workers) throws IOException, InterruptedException {
        Optional<Integer> accepted = ask(isUnreachable() ? Duration.ZERO : DRIVER_TIMEOUT, driver -> {
            driver.scale(workers);
            return Optional.of(workers);
        });
        if (accepted.isEmpty()) {
            requireLive();
            requireReachable();
            throw new SocketTimeoutException("The driver of job " + folder.id() + " did not answer within "
                    + DRIVER_TIMEOUT.toSeconds() + " s. See 'atoll status " + folder.id() + "'.");
        }
    }

    /** Ends the job and waits for that: in good order if its driver obeys, and through the runtime if not. */
    public void kill() throws IOException, InterruptedException {
        Optional<Duration> grace = ask(Duration.ZERO, driver -> Optional.of(driver.kill()));
        if (!awaitEnd(grace.map(KILL_TIMEOUT::plus).orElse(Duration.ZERO))) {
            handle.kill();
            long startNanos = System.nanoTime();
            while (!awaitEnd(RETRY_INTERVAL)) {
                Optional<Presence> client = handle.remoteClient();
                if (client.isPresent() && client.get().state() != Presence.State.ELSEWHERE) {
                    throw new SocketTimeoutException("Job " + folder.id() + " could not be ended from this host, and"
                            + " will end if its command runs again. " + whereabouts(client.get()));
                }
                // A remote client gives the tasks their time to end first.
                Duration limit = client.isPresent() ? DRIVER_TIMEOUT.multipliedBy(2) : DRIVER_TIMEOUT;
                if (isOver(startNanos, limit)) {
                    throw new SocketTimeoutException("Job " + folder.id() + " was told to end, but still runs after "
                            + limit.toSeconds() + " s."
                            + client.map(remote -> " " + whereabouts(remote)).orElse(""));
                }
            }
        }
    }

    /** Takes the user's word that a silent client is dead. Returns false if the job has no such client. */
    public boolean giveUpClient() throws IOException {
        Optional<Presence> client = silentClient();
        if (client.isPresent()) {
            if (handle.remoteClient().isPresent()) {
                handle.kill();
                LocalFiles.recordOutcome(
                        folder, Outcome.of(Outcome.Kind.KILLED, "The job's command was given up for dead."));
            }
            Lease.revoke(folder.lease(), client.get());
            JobOutputs.revoke(folder.id());
        }
        return client.isPresent();
    }

    /** Tells whether neither the client that the job would end with nor its driver shows that it lives. */
    boolean isOutOfSight(DriverState state) throws IOException {
        return handle.remoteClient()
                        .filter(client -> client.state() == Presence.State.SILENT)
                        .isPresent()
                && !(state instanceof DriverState.Running running && answers(running));
    }

    public boolean hasEnded() throws IOException, InterruptedException {
        return state() instanceof DriverState.Ended;
    }

    public void logs(@Nullable String task, int tail, boolean follow, Consumer<String> lines)
            throws IOException, InterruptedException {
        new LogReader(this, task, lines).read(tail, follow);
    }

    void fetchLogs() throws IOException {
        handle.fetchLogs();
    }

    @Override
    public void close() throws IOException {
        handle.close();
    }

    /** Asks whichever driver runs, at least once, until one answers, the job ends or the time is up. */
    private <T> Optional<T> ask(Duration timeout, Question<T> question) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        DriverState state = state();
        while (!(state instanceof DriverState.Ended)) {
            if (state instanceof DriverState.Running running) {
                Optional<T> answer = askOnce(running, question);
                if (answer.isPresent()) {
                    return answer;
                }
            }
            if (isOver(startNanos, timeout)) {
                break;
            }
            state = await(state, RETRY_INTERVAL);
        }
        return Optional.empty();
    }

    private <T> Optional<T> askOnce(DriverState.Running running, Question<T> question) throws IOException {
        DriverClient driver = new DriverClient(folder.secret(), () -> Optional.of(running.clientPort()));
        try {
            return question.ask(driver);
        } catch (IOException e) {
            LOG.log(Level.FINE, "The driver at " + running.clientPort() + " gave no answer", e);
            return Optional.empty();
        }
    }

    /** A driver on another host's loopback answers at once, as between containers with one network, or never. */
    private boolean isUnreachable() throws IOException {
        Optional<JobFolder.DriverAddress> driver = folder.driverAddress();
        return driver.isPresent()
                && handle.remoteClient().isPresent()
                && InetAddress.getByName(driver.get().clientPort().host()).isLoopbackAddress();
    }

    private Optional<Presence> silentClient() throws IOException {
        Optional<Presence> client = handle.remoteClient();
        if (client.isEmpty() && !EventLog.isFinished(folder)) {
            // Where the job does not end with its client, only the lease shows that there still is one.
            client = Optional.of(Lease.look(folder.lease()));
        }
        return client.filter(found -> found.state() == Presence.State.SILENT);
    }

    private String whereabouts(Presence client) {
        String where = "The job's command " + client.describe() + ".";
        return client.state() == Presence.State.SILENT
                ? where + " It may be dead, or only stopped. Ask on that host; or, if it is gone for good, say so with"
                        + " 'atoll kill --force " + folder.id() + "'."
                : where;
    }

    private boolean awaitEnd(Duration timeout) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        DriverState state = state();
        while (!(state instanceof DriverState.Ended) && !isOver(startNanos, timeout)) {
            state = await(state, RETRY_INTERVAL);
        }
        return state instanceof DriverState.Ended;
    }

    private static boolean isOver(long startNanos, Duration timeout) {
        return Duration.ofNanos(System.nanoTime() - startNanos).compareTo(timeout) >= 0;
    }

    private void requireLive() throws IOException, InterruptedException {
        if (hasEnded()) {
            throw new EndedException("Job " + folder.id() + " has ended. See 'atoll status " + folder.id() + "'.");
        }
    }

    /** Says where the job is, if its driver is on another host and does not answer this one. */
    private void requireReachable() throws IOException, InterruptedException {
        Optional<Presence> client = handle.remoteClient();
        if (client.isPresent() && state() instanceof DriverState.Running running && !answers(running)) {
            throw new SocketTimeoutException(
                    "The driver of job " + folder.id() + " does not answer this host. " + whereabouts(client.get()));
        }
    }

    private boolean answers(DriverState.Running running) throws IOException {
        return askOnce(running, driver -> Optional.of(driver.status())).isPresent();
    }

    private DriverState state() throws IOException, InterruptedException {
        return await(null, Duration.ZERO);
    }

    /** Whoever first sees the end of a job that has no client brings its output back. */
    private DriverState await(@Nullable DriverState known, Duration timeout) throws IOException, InterruptedException {
        DriverState state = handle.await(known, timeout);
        if (state instanceof DriverState.Ended ended) {
            collectUnattended(ended.outcome());
        }
        return state;
    }

    private JobStatus saved() throws IOException {
        return new StatusFiles(folder.path())
                .load()
                .orElseGet(() ->
                        JobStatus.unstarted(folder.id(), folder.description().startTime()));
    }

    /**
     * Brings back the output of a job that ended with no client there, because it was detached or its client died, and
     * records its end. Does nothing if that is done, or if the job's own client, on any host, may yet do it.
     */
    @SuppressWarnings("try") // The lock is only held.
    private void collectUnattended(Outcome outcome) throws IOException {
        if (EventLog.isFinished(folder)) {
            return;
        }
        Closeable lock;
        try {
            lock = FolderLock.take(folder.path());
        } catch (BadInputException e) {
            LOG.log(Level.FINE, "The job's folder is not ours to write", e);
            return;
        }
        try (lock) {
            if (!EventLog.isFinished(folder) && JobFolder.open(folder.path()).equals(folder)) {
                try (EventLog events = new EventLog(folder)) {
                    handle.replay(events.resume());
                    handle.collect(outcome.kind() == Outcome.Kind.SUCCEEDED);
                    Timeline timeline = new Timeline();
                    EventLog.forEach(folder, timeline::add);
                    JobStatus last = saved();
                    Page.saveFinal(folder, last.state().isFinal() ? last : last.ended(outcome), timeline);
                    events.finish(new LoggedEvent.JobFinished(
                            System.currentTimeMillis(), LoggedEvent.State.of(outcome.kind())));
                }
            }
        }
    }
}
