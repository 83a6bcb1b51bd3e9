package org.atoll.driver.internal.runtime.threads;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.monitoring.status.JobControl;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.jspecify.annotations.Nullable;

/** A job whose driver is in this JVM. It does what a driver's process does for other runtimes. */
public abstract class InProcessJob implements JobRuntime.Handle {
    private static final Logger LOG = Logger.getLogger(InProcessJob.class.getName());

    /** The client is in this JVM, so it connects at once or not at all. */
    private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(10);

    protected final ResultStore results;
    private final JobFolder folder;
    private final JobService service;
    private final DriverState running;
    private final CompletableFuture<Outcome> ended = new CompletableFuture<>();

    /** Opens the clients' port and the page, and records them in the folder. */
    protected InProcessJob(JobFolder folder, Network network) throws IOException {
        this.folder = folder;
        long pid = ProcessHandle.current().pid();
        JobFolder.write(folder.driverPid(), Long.toString(pid));
        Files.writeString(folder.driverLog(), "The driver shares the client's JVM, and its log.\n");
        Path work = Files.createDirectories(folder.work());
        results = new ResultStore(work.resolve("results"));
        service = JobService.start(
                folder.id(), folder.description().title(), network, work.resolve("journal.jsonl"), results);
        try {
            record(new LoggedEvent.DriverRunning(
                    System.currentTimeMillis(), pid, network.address().getHostAddress()));
            folder.recordDriver(new JobFolder.DriverAddress(service.address(), service.pageUrl()));
        } catch (IOException e) {
            abandon();
            throw e;
        }
        running = new DriverState.Running(service.address(), URI.create(service.pageUrl()));
    }

    /** Ends what runs the job. If that has {@code ended}, there is time to do so in good order. */
    protected abstract void closeDriver(boolean ended);

    protected final void record(LoggedEvent event) {
        service.record(event);
    }

    protected final void attach(JobControl controls) {
        service.attach(controls);
    }

    /** Takes the job's outcome, and does not block. */
    protected final void finished(Outcome outcome) {
        Daemon.start("atoll-delivery", () -> deliver(outcome));
    }

    /** Closes the ports, and deletes the temporary files. */
    protected final void abandon() {
        service.close();
        LocalFiles.delete(folder.work());
    }

    @Override
    public final DriverState await(@Nullable DriverState known, Duration timeout) throws InterruptedException {
        try {
            return new DriverState.Ended(
                    ended.get(running.equals(known) ? timeout.toNanos() : 0, TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            return running;
        } catch (ExecutionException e) {
            throw new IllegalStateException("A job only ever ends with an outcome", e);
        }
    }

    @Override
    public final void kill() {
        end(exitByTask().orElse(Outcome.of(Outcome.Kind.KILLED, "The job was killed.")));
    }

    @Override
    public final void collect(boolean succeeded) {
        closeDriver(true);
        abandon();
    }

    @Override
    public void close() {
        closeDriver(false);
        service.close();
    }

    private void deliver(Outcome outcome) {
        service.finish(outcome);
        try {
            service.awaitDelivery(CLIENT_TIMEOUT);
        } catch (InterruptedException e) {
            LOG.log(Level.WARNING, "Interrupted before the client had the outcome", e);
        }
        end(outcome);
    }

    private synchronized void end(Outcome outcome) {
        LocalFiles.recordOutcome(folder, outcome);
        ended.complete(outcome);
    }
}
