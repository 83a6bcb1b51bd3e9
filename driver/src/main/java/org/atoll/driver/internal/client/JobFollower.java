package org.atoll.driver.internal.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.json.JsonChannel;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.rpc.ClientRequest;
import org.atoll.driver.internal.monitoring.rpc.DriverClient;
import org.atoll.driver.internal.monitoring.rpc.Reply;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.StatusFiles;
import org.atoll.driver.internal.monitoring.status.Timeline;
import org.atoll.driver.internal.monitoring.web.Page;
import org.jspecify.annotations.Nullable;

/**
 * Follows a job to its end, across broken connections and restarted drivers, and keeps {@code status.json},
 * {@code report.html} and the results in its folder. The client makes the report, because it alone sees every
 * driver's events and outlives the last. For one thread.
 */
public final class JobFollower {
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(25);
    private static final Logger LOG = Logger.getLogger(JobFollower.class.getName());

    private final DriverClient client;
    private final JobFolder folder;
    private final ResultFiles results;
    private final Timeline timeline = new Timeline();
    private JobStatus status;
    private long journal;
    private long position;

    public JobFollower(DriverClient client, JobFolder folder) {
        this.client = client;
        this.folder = folder;
        results = new ResultFiles(folder.path());
        status = JobStatus.unstarted(folder.id(), System.currentTimeMillis());
    }

    /**
     * Hands on each event once and in order, and returns the outcome, whose results are then in the job's folder.
     *
     * @param driverMayAnswer asked after each failed connection: whether a driver still runs, or is yet to start
     * @return empty if no driver will answer; the caller then finds out why, and calls {@link #conclude}
     */
    public Optional<Outcome> follow(Consumer<LoggedEvent> events, BooleanSupplier driverMayAnswer)
            throws InterruptedException {
        while (true) {
            shareWarnings();
            try (JsonChannel<Reply, ClientRequest> driver = client.send(new ClientRequest.Follow(journal, position))) {
                return Optional.of(read(driver, events));
            } catch (IOException e) {
                LOG.log(Level.FINE, "No connection to the driver", e);
            }
            // An interrupt shows first as a closed connection, and is thrown here.
            Thread.sleep(RETRY_INTERVAL.toMillis());
            if (!driverMayAnswer.getAsBoolean()) {
                return Optional.empty();
            }
        }
    }

    /** Loads the code for the driver's replies and for the report, which the job's end would otherwise wait for. */
    void preload() {
        Json.read(Json.write(new Reply.Ended(Outcome.of(Outcome.Kind.SUCCEEDED, ""), status)), Reply.class);
        Json.read(Json.write(new LoggedEvent.DriverRunning(0, 0, "")), LoggedEvent.class);
        Page.report(folder, status, timeline);
    }

    /** Puts a warning of the client's own into the status, the page and the report. */
    void show(LoggedEvent.Warning warning) {
        timeline.add(warning);
        if (status.state().isFinal()) {
            Page.saveFinal(folder, status, timeline);
        } else {
            saveStatus();
            shareWarnings();
        }
    }

    /** Tells the driver of the warnings so far, which may be the client's or an earlier driver's. */
    void shareWarnings() {
        List<String> warnings = timeline.reported().warnings();
        try {
            if (!warnings.isEmpty()) {
                client.showWarnings(warnings);
            }
        } catch (IOException e) {
            LOG.log(Level.FINE, "The driver is told of the warnings at the next connection", e);
        }
    }

    /** Saves the last known state as the final one, for a job whose driver gave no outcome. */
    public void conclude(Outcome outcome) {
        status = status.ended(outcome);
        Page.saveFinal(folder, status, timeline);
    }

    private Outcome read(JsonChannel<Reply, ClientRequest> driver, Consumer<LoggedEvent> events) throws IOException {
        while (true) {
            Reply reply = driver.receive();
            if (reply instanceof Reply.Events batch) {
                journal = batch.journal();
                position = batch.next();
                batch.lines()
                        .lines()
                        .map(line -> Json.read(line, LoggedEvent.class))
                        .forEach(event -> {
                            timeline.add(event);
                            events.accept(event);
                        });
            } else if (reply instanceof Reply.Status latest) {
                status = latest.status();
                saveStatus();
            } else if (reply instanceof Reply.Ended ended) {
                Outcome outcome = receiveResults(ended.outcome(), driver);
                status = outcome.kind() == ended.outcome().kind()
                        ? ended.status()
                        : ended.status().ended(outcome);
                Page.saveFinal(folder, status, timeline);
                acknowledge(driver);
                return outcome;
            }
        }
    }

    private void saveStatus() {
        new StatusFiles(folder.path()).save(timeline.addWarningsTo(status));
    }

    /** Results that cannot be saved fail a job that had succeeded; one that had failed keeps its own reason. */
    private Outcome receiveResults(Outcome outcome, JsonChannel<Reply, ClientRequest> driver) throws IOException {
        try {
            for (Map.Entry<String, Outcome.@Nullable Result> entry :
                    outcome.results().entrySet()) {
                Outcome.Result result = entry.getValue();
                if (result != null) {
                    results.receive(entry.getKey(), result.bytes(), driver);
                }
            }
            return outcome;
        } catch (UncheckedIOException e) {
            LOG.log(Level.WARNING, "Could not save the results", e);
            return outcome.kind() == Outcome.Kind.SUCCEEDED
                    ? Outcome.of(Outcome.Kind.FAILED, String.valueOf(e.getMessage()))
                    : Outcome.of(outcome.kind(), outcome.message());
        }
    }

    private static void acknowledge(JsonChannel<Reply, ClientRequest> driver) {
        try {
            driver.send(new ClientRequest.Received());
        } catch (IOException e) {
            LOG.log(Level.FINE, "The driver did not wait to hear that its outcome had arrived", e);
        }
    }
}
