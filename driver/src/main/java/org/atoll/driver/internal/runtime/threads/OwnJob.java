package org.atoll.driver.internal.runtime.threads;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.runtime.JobRequest;

/** A job on this JVM's threads. */
final class OwnJob extends InProcessJob {
    /** For stopped tasks to return. One that ignores its interrupt runs on, cut off from the others. */
    private static final Duration THREAD_TIMEOUT = Duration.ofSeconds(2);

    private static final Outcome EXITED =
            Outcome.of(Outcome.Kind.FAILED, "A task called System.exit, which ends a job that runs on threads.");

    private final ThreadDriver driver;

    OwnJob(JobRequest request, JobPlan plan, JobFolder folder, Network network) throws IOException {
        super(folder, network);
        try {
            driver = new ThreadDriver(
                    request, plan, folder.work(), network, results, folder.logs(), this::record, this::finished);
        } catch (IOException | RuntimeException e) {
            abandon();
            throw e;
        }
        attach(driver.coordinator());
    }

    @Override
    protected void closeDriver(boolean ended) {
        driver.close(ended ? THREAD_TIMEOUT : Duration.ZERO);
    }

    @Override
    public Optional<Outcome> exitByTask() {
        return driver.isExiting() ? Optional.of(EXITED) : Optional.empty();
    }

    /** A task's {@code System.exit(0)} would otherwise give a job that has not finished the status of one that has. */
    @Override
    public void close() {
        super.close();
        if (driver.isExiting()) {
            System.err.println("atoll: " + EXITED.message());
            Runtime.getRuntime().halt(1);
        }
    }
}
