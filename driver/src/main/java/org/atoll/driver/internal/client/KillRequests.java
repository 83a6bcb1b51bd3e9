package org.atoll.driver.internal.client;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.net.Daemon;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.runtime.JobRuntime;

/**
 * Has a client end its own job for a host that can reach neither the driver's port nor its process, only its folder.
 */
final class KillRequests implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(KillRequests.class.getName());
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    private final CountDownLatch closed = new CountDownLatch(1);

    KillRequests(JobFolder folder, JobRuntime.Handle job) {
        Daemon.start("atoll-kill-requests", () -> watch(folder, job));
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void watch(JobFolder folder, JobRuntime.Handle job) {
        try {
            while (!closed.await(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                if (Files.exists(folder.killRequest())) {
                    new AttachedJob(folder, job).kill();
                    return;
                }
            }
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.WARNING, "Could not end the job as " + folder.killRequest() + " asks", e);
        }
    }
}
