package org.atoll.driver.internal.runtime.local;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.jspecify.annotations.Nullable;

/** A local job, as its own client or any other process on this machine sees it. */
final class LocalJob implements JobRuntime.Handle {
    private static final long POLL_MILLIS = 5;
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(10);

    private final JobFolder folder;
    private final @Nullable Process child;
    private final Consumer<String> cancel;

    /**
     * {@code child} is the driver, if this process started it. {@link LocalRuntime.Launch} documents {@code cancel}.
     */
    LocalJob(JobFolder folder, @Nullable Process child, Consumer<String> cancel) {
        this.folder = folder;
        this.child = child;
        this.cancel = cancel;
    }

    @Override
    public DriverState await(@Nullable DriverState known, Duration timeout) throws IOException, InterruptedException {
        DriverState state = DriverState.poll(this::state, POLL_MILLIS, known, timeout);
        if (child != null && state instanceof DriverState.Starting && age().compareTo(START_LIMIT) > 0) {
            end(Outcome.of(Outcome.Kind.FAILED, "The job's driver did not start. Its log is " + folder.driverLog()));
        }
        return state;
    }

    @Override
    public void unanswered(Duration silence) throws IOException {
        if (silence.compareTo(SILENCE_LIMIT) > 0) {
            end(Outcome.of(
                    Outcome.Kind.FAILED, "The job's driver stopped answering. Its log is " + folder.driverLog()));
        }
    }

    @Override
    public void kill() throws IOException {
        end(Outcome.of(Outcome.Kind.KILLED, "The job was killed."));
    }

    @Override
    public void collect(boolean succeeded) {
        cancel.accept(folder.id());
        // Evaluators end when their driver does, but not while they are stopped.
        if (child == null || child.isAlive() || child.exitValue() != 0) {
            JobProcesses.killAll(folder.id());
        }
        LocalFiles.delete(folder.work());
    }

    /** Closes the driver's standard input, which ends a job that a failing client would otherwise leave running. */
    @Override
    public void close() throws IOException {
        if (child != null) {
            child.getOutputStream().close();
        }
    }

    private void end(Outcome outcome) throws IOException {
        if (driverMayRun()) {
            LocalFiles.recordOutcome(folder, outcome);
        }
        JobProcesses.killAll(folder.id());
    }

    private DriverState state() throws IOException {
        // A driver that has cleared up has only to exit, for which a JVM with threads in system calls takes 0.3 s.
        if (child != null && Files.exists(folder.outcome()) && !Files.exists(folder.work())) {
            child.destroyForcibly();
        }
        if (!driverMayRun()) {
            return new DriverState.Ended(LocalFiles.outcome(folder)
                    .or(() -> LocalFiles.recordedEnd(folder))
                    .orElseGet(this::death));
        }
        return LocalFiles.announced(folder);
    }

    private boolean driverMayRun() throws IOException {
        if (child != null) {
            return child.isAlive();
        }
        // A client that has made a job's folder starts the driver at once.
        return Files.exists(folder.driverPid())
                ? hasDriverHere(folder)
                : !EventLog.isFinished(folder) && folder.client().state() != Presence.State.GONE;
    }

    /** The mark tells the driver from whatever else has its pid, on any host. */
    static boolean hasDriverHere(JobFolder folder) throws IOException {
        return Files.exists(folder.driverPid())
                && ProcessHandle.of(Long.parseLong(Files.readString(folder.driverPid())))
                        .filter(driver -> JobProcesses.has(driver, JobProcesses.mark(folder.id())))
                        .isPresent();
    }

    private Duration age() {
        return Duration.ofMillis(
                System.currentTimeMillis() - folder.description().startTime());
    }

    private Outcome death() {
        OptionalInt status = child == null ? OptionalInt.empty() : OptionalInt.of(child.exitValue());
        return Outcome.of(Outcome.Kind.FAILED, LocalFiles.describeDeath(folder.driverLog(), status));
    }
}
