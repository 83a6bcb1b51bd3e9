package org.atoll.driver.internal.runtime.local;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.jspecify.annotations.Nullable;

/**
 * Another client's job whose driver is on that client's host, and ends with it. While the client may live on another
 * host, this one's processes say nothing of the job, and only the job's folder is heeded.
 *
 * @param here the handle that goes by this host's processes
 */
public record HostBoundJob(JobFolder folder, JobRuntime.Handle here) implements JobRuntime.Handle {
    private static final long POLL_MILLIS = 100;

    @Override
    public Optional<Presence> remoteClient() throws IOException {
        if (EventLog.isFinished(folder) || LocalJob.hasDriverHere(folder)) {
            return Optional.empty();
        }
        return Optional.of(folder.client()).filter(Presence::isRemote);
    }

    @Override
    public DriverState await(@Nullable DriverState known, Duration timeout) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (remoteClient().isPresent()) {
            DriverState state = LocalFiles.announced(folder);
            if (!state.equals(known) || System.nanoTime() - deadlineNanos >= 0) {
                return state;
            }
            Thread.sleep(POLL_MILLIS);
        }
        return here.await(known, Duration.ofNanos(Math.max(0, deadlineNanos - System.nanoTime())));
    }

    @Override
    public void kill() throws IOException {
        if (remoteClient().isPresent()) {
            JobFolder.write(folder.killRequest(), "");
        } else {
            here.kill();
        }
    }

    @Override
    public void collect(boolean succeeded) throws IOException {
        here.collect(succeeded);
    }

    @Override
    public void close() throws IOException {
        here.close();
    }
}
