package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.EndUnknownException;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.tasks.internal.storage.HadoopSite;
import org.jspecify.annotations.Nullable;

/** A submitted application, as a client sees it. It polls, because YARN tells a client nothing unasked. */
final class YarnJob implements JobRuntime.Handle {
    private static final long POLL_MILLIS = 200;
    /** YARN itself would wait ten minutes for a driver that has stalled. */
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(60);

    /** A report that took longer than this had to wait for the ResourceManager to come back. */
    private static final Duration OUTAGE = Duration.ofSeconds(5);

    /** A cluster that has room grants the driver's container at a node's next heartbeat. */
    private static final Duration USUAL_WAIT = Duration.ofSeconds(3);

    private static final Pattern TIMESTAMP = Pattern.compile("^\\[[^]]*]");

    private final YarnCluster cluster;
    private final JobFolder folder;
    private final SubmissionRecord submitted;
    private final boolean own;
    private final ApplicationId id;
    private final StagingFolder staging;
    private @Nullable Attempt attempt;
    private @Nullable Outcome endedByClient;

    /** The latest attempt of the driver, and when this client first saw it in this state. */
    private record Attempt(ApplicationAttemptId id, DriverState state, long sinceNanos) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - sinceNanos);
        }
    }

    /** {@code own} is true in the client that submitted the job. Any other only looks, and so enforces no timeout. */
    YarnJob(YarnCluster cluster, JobFolder folder, SubmissionRecord submitted, boolean own) throws IOException {
        this.own = own;
        this.cluster = cluster;
        this.folder = folder;
        this.submitted = submitted;
        id = ApplicationId.fromString(folder.id());
        staging = StagingFolder.at(cluster.settings(), submitted.staging());
    }

    @Override
    public DriverState await(@Nullable DriverState known, Duration timeout) throws IOException, InterruptedException {
        return DriverState.poll(this::state, POLL_MILLIS, known, timeout);
    }

    /** Fails the attempt of a silent driver, so that YARN starts another. */
    @Override
    public synchronized void unanswered(Duration silence) throws IOException {
        Attempt latest = attempt;
        if (latest != null
                && latest.state() instanceof DriverState.Running driver
                && Collections.min(List.of(silence, latest.age())).compareTo(SILENCE_LIMIT) > 0) {
            endedByClient = Outcome.of(
                    Outcome.Kind.FAILED,
                    "The job's driver did not answer at " + driver.clientPort() + ". If a firewall is in the way, use"
                            + " --port-range or --interface, or --detach.");
            attempt = null;
            cluster.call(yarn -> {
                yarn.failApplicationAttempt(latest.id());
                return id;
            });
        }
    }

    @Override
    public void kill() throws IOException {
        if (cluster.report(id).isPresent()) {
            cluster.kill(id, "The job was killed.");
        }
    }

    @Override
    public void fetchLogs() throws IOException {
        try (LogSources sources = new LogSources(cluster, id)) {
            new ContainerLogs(sources, folder).fetch();
        }
    }

    @Override
    public void replay(Consumer<LoggedEvent> events) throws IOException {
        new UnattendedRecord(staging).readEvents(events);
    }

    @Override
    public void collect(boolean succeeded) throws IOException {
        fetchLogs();
        staging.deleteAllButResults();
        Transfers.bringBack(staging, submitted.outputs(), succeeded);
        new UnattendedRecord(staging).fetchResults(folder);
        staging.delete();
        if (state() instanceof DriverState.Ended ended) {
            JobFolder.write(folder.outcome(), Json.write(ended.outcome()));
        }
    }

    @Override
    public void close() {
        cluster.close();
    }

    private synchronized DriverState state() throws IOException {
        ApplicationReport report = report();
        if (YarnCluster.isOver(report)) {
            Outcome told = FinalStatus.outcome(report.getFinalApplicationStatus(), report.getDiagnostics());
            boolean endedHere = report.getYarnApplicationState() != YarnApplicationState.FINISHED;
            return new DriverState.Ended(endedHere ? Objects.requireNonNullElse(endedByClient, told) : told);
        }
        ApplicationAttemptId current = report.getCurrentApplicationAttemptId();
        if (current == null) {
            return new DriverState.Starting();
        }
        Attempt latest = attempt != null && attempt.id().equals(current)
                ? attempt
                : new Attempt(current, new DriverState.Starting(), System.nanoTime());
        if (latest.state() instanceof DriverState.Starting starting) {
            Optional<JobFolder.DriverAddress> driver = staging.driver(current.getAttemptId());
            if (driver.isPresent()) {
                DriverState.Running running = new DriverState.Running(
                        driver.get().clientPort(), URI.create(driver.get().page()));
                latest = new Attempt(current, running, System.nanoTime());
            } else if (!YarnCluster.hasContainers(report)) {
                if (own && latest.age().toSeconds() >= submitted.allocationTimeoutSeconds()) {
                    killUnscheduled(report);
                } else if (starting.delay().isEmpty() && latest.age().compareTo(USUAL_WAIT) > 0) {
                    String delay =
                            "the job's driver is waiting in the queue '" + report.getQueue() + "'." + reason(report);
                    latest = new Attempt(current, new DriverState.Starting(Optional.of(delay)), latest.sinceNanos());
                }
            }
        }
        attempt = latest;
        return latest.state();
    }

    private ApplicationReport report() throws EndUnknownException {
        long startNanos = System.nanoTime();
        Optional<ApplicationReport> report;
        try {
            report = cluster.report(id);
        } catch (IOException e) {
            throw new EndUnknownException(String.valueOf(e.getMessage()), e);
        }
        long tookNanos = System.nanoTime() - startNanos;
        if (attempt != null && tookNanos > OUTAGE.toNanos()) {
            // No queue can be blamed for that time.
            attempt = new Attempt(attempt.id(), attempt.state(), attempt.sinceNanos() + tookNanos);
        }
        // To call it ended would delete the staging of a job that may be running, or may have left a result.
        return report.orElseThrow(() -> new EndUnknownException(
                "YARN does not know " + id + ". Either " + HadoopSite.VARIABLE + " names another cluster, or YARN has"
                        + " forgotten the job; what it left is in " + staging.path() + ".",
                null));
    }

    private void killUnscheduled(ApplicationReport report) throws IOException {
        String message = "The queue '" + report.getQueue() + "' had no room for the job's driver within "
                + submitted.allocationTimeoutSeconds() + " s. Raise --allocation-timeout, or choose another --queue."
                + reason(report);
        endedByClient = Outcome.of(Outcome.Kind.FAILED, message);
        cluster.kill(id, message);
    }

    /** While a driver has no container, the diagnostics are the scheduler's account of why. */
    private static String reason(ApplicationReport report) {
        String text = TIMESTAMP
                .matcher(report.getDiagnostics())
                .replaceFirst("")
                .replaceAll("\\s+", " ")
                .strip();
        return text.isEmpty() ? "" : " YARN says: " + text;
    }
}
