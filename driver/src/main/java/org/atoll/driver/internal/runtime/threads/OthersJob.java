package org.atoll.driver.internal.runtime.threads;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.reef.Exit;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.HostBoundJob;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.jspecify.annotations.Nullable;

/** A job whose driver is in the JVM of another client, as its folder shows it. */
public final class OthersJob implements JobRuntime.Handle {
    private static final long POLL_MILLIS = 5;

    private final JobFolder folder;

    private OthersJob(JobFolder folder) {
        this.folder = folder;
    }

    /** Returns a handle that works on any host. */
    public static JobRuntime.Handle attach(JobFolder folder) {
        return new HostBoundJob(folder, new OthersJob(folder));
    }

    @Override
    public DriverState await(@Nullable DriverState known, Duration timeout) throws IOException, InterruptedException {
        return DriverState.poll(this::state, POLL_MILLIS, known, timeout);
    }

    /** Threads can be ended from outside only with their JVM. */
    @Override
    public void kill() throws IOException {
        if (!(state() instanceof DriverState.Ended)) {
            LocalFiles.recordOutcome(folder, Outcome.of(Outcome.Kind.KILLED, "The job was killed."));
            Optional.ofNullable(folder.client().holder())
                    .flatMap(client -> client.process().find())
                    .filter(client -> !client.equals(ProcessHandle.current()))
                    .ifPresent(Exit::kill);
        }
    }

    @Override
    public void collect(boolean succeeded) {
        LocalFiles.delete(folder.work());
    }

    @Override
    public void close() {}

    private DriverState state() throws IOException {
        boolean mayRun = !EventLog.isFinished(folder) && folder.client().state() != Presence.State.GONE;
        Optional<Outcome> outcome = LocalFiles.outcome(folder).or(() -> LocalFiles.recordedEnd(folder));
        if (outcome.isPresent() || !mayRun) {
            return new DriverState.Ended(
                    outcome.orElse(Outcome.of(Outcome.Kind.FAILED, "The command that ran the job has ended.")));
        }
        return LocalFiles.announced(folder);
    }
}
