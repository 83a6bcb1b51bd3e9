package org.atoll.driver.internal.client;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.rpc.DriverClient;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.EndUnknownException;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.StepFailure;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * Follows a submitted job to its end. Whatever happens, the job's processes are gone and its output has come
 * back before {@code job_finished} is written, so that event always agrees with the result.
 */
final class JobMonitor implements Closeable {
    private static final Logger LOG = Logger.getLogger(JobMonitor.class.getName());
    private static final Duration STATE_WAIT = Duration.ofSeconds(1);
    /** For a driver that has given its outcome to exit. */
    private static final Duration EXIT_WAIT = Duration.ofSeconds(30);
    /** Failed connections that are further apart than this had a working one between them. */
    private static final Duration SILENCE_GAP = Duration.ofSeconds(10);

    private static final Outcome RESULTS_LOST = Outcome.of(
            Outcome.Kind.FAILED,
            "The tasks finished, but the driver exited before this client had their results. Run the job again.");

    private final JobFolder folder;
    private final JobListeners listeners;
    private final Interruption interruption;
    private final EventLog log;

    private final DriverClient client;
    private final JobFollower follower;
    /** How a job is to be followed. */
    record Options(List<String> warnings, boolean detach) {}

    private DriverState state = new DriverState.Starting();
    private Map<String, byte @Nullable []> results = Map.of();
    private long silenceStartNanos;
    private long lastFailureNanos = System.nanoTime() - 2 * SILENCE_GAP.toNanos();

    JobMonitor(JobFolder folder, JobListeners listeners, Interruption interruption) throws IOException {
        this.folder = folder;
        this.listeners = listeners;
        this.interruption = interruption;
        log = new EventLog(folder);

        client = new DriverClient(
                folder.secret(),
                () -> state instanceof DriverState.Running driver
                        ? Optional.of(driver.clientPort())
                        : Optional.empty());
        follower = new JobFollower(client, folder);
    }

    RunResult follow(JobRuntime.Handle job, Options options) throws IOException {
        try {
            listeners.submitted().accept(folder.id(), folder.path());
            options.warnings.forEach(this::warn);
            follower.preload();
            while (state instanceof DriverState.Starting) {
                refresh(job, STATE_WAIT);
            }
            if (options.detach && state instanceof DriverState.Running) {
                follower.shareWarnings();
                return RunResult.detached(folder);
            }
            Optional<Outcome> reported = follower.follow(this::record, () -> driverMayAnswer(job));
            if (reported.isPresent()) {
                interruption.disarm();
                ResultFiles files = new ResultFiles(folder.path());
                results = new MappedResults(reported.get(), attempt -> files.file(attempt.task()));
                return end(job, reported.get(), true);
            }
            Outcome outcome = ((DriverState.Ended) state).outcome();
            if (outcome.kind() == Outcome.Kind.SUCCEEDED) {
                outcome = RESULTS_LOST;
            }
            return end(job, interruption.disarm() ? Interruption.INTERRUPTED : outcome, false);
        } catch (InterruptedException e) {
            interruption.note();
            interruption.disarm();
            return end(job, Interruption.INTERRUPTED, job.exitByTask().isEmpty() && stopGracefully(job));
        } catch (IOException | UncheckedIOException e) {
            Throwable cause = e instanceof UncheckedIOException ? e.getCause() : e;
            return cause instanceof EndUnknownException unknown && !interruption.disarm()
                    ? leaveOpen(unknown)
                    : end(job, interruption.explain("follow", e), false);
        } catch (RuntimeException e) {
            // A listener has thrown. The caller gets its exception, and no job that nobody follows.
            if (!EventLog.isFinished(folder)) {
                interruption.disarm();
                end(job, StepFailure.of("follow", e), false);
            }
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        log.close();
    }

    /** Has the driver stop the tasks, and shows their output until they end. Returns whether it saw that through. */
    private boolean stopGracefully(JobRuntime.Handle job) {
        try {
            Duration grace = client.kill();
            interruption.extend(grace);
            long deadlineNanos = System.nanoTime() + grace.toNanos();
            return follower.follow(this::record, () -> System.nanoTime() - deadlineNanos < 0 && driverMayAnswer(job))
                    .isPresent();
        } catch (IOException | InterruptedException | RuntimeException e) {
            LOG.log(Level.FINE, "The job did not stop gracefully, so it is killed", e);
            return false;
        }
    }

    private void record(LoggedEvent event) {
        if (event instanceof LoggedEvent.JobFinished) {
            return;
        }
        log.append(event).ifPresent(this::show);
        listeners.events().accept(event);
    }

    /** Gives a warning of the client's own. */
    void warn(String text) {
        LoggedEvent.Warning warning = EventLog.warning(text);
        log.append(warning).ifPresent(this::show);
        show(warning);
    }

    private void show(LoggedEvent.Warning warning) {
        follower.show(warning);
        listeners.events().accept(warning);
    }

    private void refresh(JobRuntime.Handle job, Duration wait) throws IOException, InterruptedException {
        DriverState known = state;
        state = job.await(known, wait);
        if (state instanceof DriverState.Running driver && !state.equals(known)) {
            listeners.page().accept(driver.page());
        } else if (state instanceof DriverState.Starting starting && !state.equals(known)) {
            starting.delay().ifPresent(this::warn);
        }
    }

    private boolean driverMayAnswer(JobRuntime.Handle job) {
        long now = System.nanoTime();
        if (now - lastFailureNanos > SILENCE_GAP.toNanos()) {
            silenceStartNanos = now;
        }
        lastFailureNanos = now;
        try {
            job.unanswered(Duration.ofNanos(now - silenceStartNanos));
            refresh(job, STATE_WAIT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !(state instanceof DriverState.Ended);
    }

    /** {@code reported} says whether the outcome is the driver's own, which then exits by itself. */
    private RunResult end(JobRuntime.Handle job, Outcome seen, boolean reported) throws IOException {
        // A task's exit reaches this thread as an interrupt, as Ctrl-C does.
        Outcome outcome = reported ? seen : job.exitByTask().orElse(seen);
        boolean succeeded = outcome.kind() == Outcome.Kind.SUCCEEDED;
        try {
            if (!awaitEnd(job, reported ? EXIT_WAIT : Duration.ZERO)) {
                job.kill();
                awaitEnd(job, EXIT_WAIT);
            }
            job.collect(succeeded);
        } catch (IOException | BadInputException e) {
            if (!(state instanceof DriverState.Ended)) {
                return leaveOpen(e);
            }
            Outcome failure = StepFailure.of("clean up after", e);
            return finish(succeeded ? failure : outcome, reported && !succeeded);
        }
        return finish(outcome, reported);
    }

    /**
     * Gives up on a job whose runtime has not confirmed its end. A later command finds that, and fetches the output.
     */
    private RunResult leaveOpen(Exception cause) {
        LOG.log(Level.WARNING, "Lost sight of the job", cause);
        String message = "Lost sight of the job, which may still run or may have succeeded: " + cause.getMessage()
                + "\nOnce the cluster answers, 'atoll status --watch " + folder.id() + "' brings back its output.";
        return RunResult.of(Outcome.of(Outcome.Kind.FAILED, message), Optional.of(folder));
    }

    private boolean awaitEnd(JobRuntime.Handle job, Duration limit) throws IOException {
        long deadlineNanos = System.nanoTime() + limit.toNanos();
        try {
            while (!(state instanceof DriverState.Ended) && System.nanoTime() - deadlineNanos < 0) {
                state = job.await(state, STATE_WAIT);
            }
        } catch (InterruptedException e) {
            LOG.log(Level.FINE, "Interrupted while the job was ending", e);
            interruption.note();
        }
        return state instanceof DriverState.Ended;
    }

    /** Records the end. {@code statusSaved} says whether the folder has the last status and the report already. */
    RunResult finish(Outcome outcome, boolean statusSaved) {
        if (!statusSaved) {
            follower.conclude(outcome);
        }
        if (!Files.exists(folder.report())) {
            warn("could not write " + folder.report() + "; is its disk full?");
        }
        LoggedEvent.JobFinished end =
                new LoggedEvent.JobFinished(System.currentTimeMillis(), LoggedEvent.State.of(outcome.kind()));
        try {
            log.finish(end);
        } catch (IOException e) {
            show(EventLog.warning("cannot record the job's end in " + folder.events() + ": " + e.getMessage() + "."));
        }
        listeners.events().accept(end);
        return RunResult.of(outcome, results, Optional.of(folder));
    }
}
