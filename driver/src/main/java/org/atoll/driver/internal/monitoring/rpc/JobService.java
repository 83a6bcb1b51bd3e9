package org.atoll.driver.internal.monitoring.rpc;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Quietly;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.analysis.StatusTracker;
import org.atoll.driver.internal.monitoring.status.JobControl;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.web.Page;
import org.atoll.driver.internal.monitoring.web.PageData;
import org.atoll.driver.internal.monitoring.web.PageServer;
import org.atoll.driver.internal.spec.JobTitle;

/**
 * The driver's monitoring service: its journal, its port for clients and its page. A driver calls {@link #start},
 * {@link #attach}, {@link #finish}, {@link #awaitDelivery} and {@link #close}, in that order. Safe for many threads.
 */
public final class JobService implements Closeable {
    /** However many browsers ask, the coordinator is asked for its state no more often than this. */
    private static final Duration PAGE_STATUS_AGE = Duration.ofMillis(200);

    private static final Duration PROGRESS_AGE = Duration.ofSeconds(2);

    private final Journal journal;
    private final ResultStore results;
    private final StatusTracker tracker;
    private final OutcomeDelivery delivery = new OutcomeDelivery();
    private final ClientPort port;
    private final PageServer page;
    private final AtomicReference<Outcome> journalFault = new AtomicReference<>();

    /** Takes events as lines of JSON. */
    public interface EventLines {
        void accept(String lines) throws IOException;
    }

    private JobService(String job, JobTitle title, Network network, Path journalFile, ResultStore results)
            throws IOException {
        this.results = results;
        journal = new Journal(journalFile);
        tracker = new StatusTracker(job);
        port = new ClientPort(network, journal, results, tracker, delivery);
        page = PageServer.start(
                network, () -> new PageData(title, tracker.recentStatus(PAGE_STATUS_AGE), tracker.timeline()));
        tracker.pageOpened(page.url());
    }

    /**
     * Opens the ports.
     *
     * @param job the job's id, for display
     * @param journalFile a scratch file, which is overwritten now and deleted by {@link #close}
     * @param results holds the results that the outcome will name
     */
    public static JobService start(String job, JobTitle title, Network network, Path journalFile, ResultStore results)
            throws IOException {
        return new JobService(job, title, network, journalFile, results);
    }

    /** Returns where a {@link DriverClient} connects. */
    public Address address() {
        return port.address();
    }

    /** Returns the page's address, as {@code http://host:port/KEY/}. Only the job's owner may learn it. */
    public String pageUrl() {
        return page.url();
    }

    /** Returns the address of the page without its messages, for a cluster's list of jobs. */
    public String trackingUrl() {
        return page.trackingUrl();
    }

    /** Names the job to show and steer. Until then, {@code scale} and {@code kill} wait. */
    public void attach(JobControl controls) {
        tracker.attach(controls);
    }

    /** Keeps an event for followers, and never waits for them. If it cannot be kept, the job fails. */
    public void record(LoggedEvent event) {
        tracker.timeline().add(event);
        try {
            journal.append(event);
        } catch (IOException e) {
            Outcome fault = Outcome.of(
                    Outcome.Kind.FAILED,
                    "The driver could not write the job's events (" + e.getMessage() + "). Free space on its disk.");
            if (journalFault.compareAndSet(null, fault)) {
                Daemon.start("atoll-journal-fault", () -> stop(fault));
            }
        }
    }

    /** Gives followers the outcome, after the events so far. Does not block; only the first call counts. */
    public synchronized void finish(Outcome outcome) {
        if (tracker.outcome().isEmpty()) {
            tracker.finish(Objects.requireNonNullElse(journalFault.get(), outcome));
            journal.seal();
            page.announceEnd();
        }
    }

    /**
     * Waits until a follower has the outcome. One that is connected gets time to read all that comes before it, unless
     * it reads nothing for ten minutes.
     *
     * @param timeout how long to wait while no follower is connected
     * @return whether one has it
     */
    public boolean awaitDelivery(Duration timeout) throws InterruptedException {
        boolean delivered = delivery.await(timeout);
        page.awaitViewers();
        return delivered;
    }

    /** Tells whether a follower has had the outcome, and so all events and results. */
    public boolean isDelivered() {
        return delivery.isDelivered();
    }

    /** Stands in for a follower until the job ends. The sink is called at least once in each interval. */
    public void copyEvents(Duration interval, EventLines sink) throws IOException, InterruptedException {
        for (long position = 0; !journal.endsAt(position); ) {
            Reply.Events events = journal.read(position, interval);
            sink.accept(events.lines());
            position = events.next();
        }
    }

    public void copyResult(Outcome.Result result, OutputStream out) throws IOException {
        if (result.bytes() > 0) {
            Files.copy(results.file(result.attempt()), out);
        }
    }

    /**
     * Returns the job's progress of a moment ago, which is cheap to ask for often. Not for the coordinator's thread.
     */
    public double progress() {
        return tracker.recentStatus(PROGRESS_AGE).progress();
    }

    /** Returns the job's status. Not for the coordinator's thread. */
    public JobStatus status() {
        return tracker.status();
    }

    /** Ends a job whose client has died, and writes what that would have. Not for the coordinator's thread. */
    public void finishAlone(Outcome outcome, JobFolder folder) {
        finish(outcome);
        Page.saveFinal(folder, tracker.status(), tracker.timeline());
    }

    @Override
    public void close() {
        port.close();
        page.close();
        Quietly.close(journal);
    }

    private void stop(Outcome outcome) {
        try {
            tracker.awaitControls().ifPresent(controls -> controls.stop(outcome));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
