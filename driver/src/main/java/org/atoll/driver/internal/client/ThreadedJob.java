package org.atoll.driver.internal.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Snapshot;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.core.internal.view.Progress;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.StepFailure;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.atoll.driver.internal.runtime.threads.ThreadDriver;
import org.atoll.driver.internal.spec.JobSpec;
import org.jspecify.annotations.Nullable;

/** A job on a {@link ThreadDriver}, with no folder. {@code TestJob} documents each method. */
public final class ThreadedJob implements AutoCloseable {
    private static final Duration THREAD_TIMEOUT = Duration.ofSeconds(10);

    private final ThreadDriver driver;
    private final Coordinator coordinator;
    private final Consumer<LoggedEvent> events;
    private final Path work;
    private final ResultStore store;
    private Map<String, byte @Nullable []> results = Map.of();
    private @Nullable Outcome outcome;

    public ThreadedJob(JobSpec spec, Consumer<LoggedEvent> events) throws IOException {
        this.events = events;
        work = Files.createTempDirectory("atoll-job-");
        try (JobRequest request = new JobRequest(spec, RuntimeKind::stillRuns)) {
            JobPlan plan = ThreadDriver.plan(request);
            request.warnings().stream().map(EventLog::warning).forEach(events);
            store = new ResultStore(work.resolve("results"));
            driver = new ThreadDriver(
                    request,
                    plan,
                    work,
                    Network.loopback(Secret.random()).withEncryption(plan.encryption()),
                    store,
                    null,
                    this::record,
                    this::finished);
        } catch (IOException | RuntimeException e) {
            LocalFiles.delete(work);
            throw e;
        }
        coordinator = driver.coordinator();
    }

    public synchronized Optional<RunResult> result() {
        return Optional.ofNullable(outcome).map(ended -> RunResult.of(ended, results, Optional.empty()));
    }

    /** Asks for the value again after each event. */
    public synchronized <T> T await(Supplier<Optional<T>> value, Duration timeout)
            throws InterruptedException, TimeoutException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (true) {
            Optional<T> found = value.get();
            if (found.isPresent()) {
                return found.get();
            }
            if (outcome != null) {
                throw new IllegalStateException("The job ended first: " + outcome.kind() + " " + outcome.message());
            }
            long leftNanos = deadlineNanos - System.nanoTime();
            if (leftNanos <= 0) {
                throw new TimeoutException("After " + timeout.toMillis() + " ms: "
                        + coordinator.snapshot().tasks().stream()
                                .map(ThreadedJob::describe)
                                .collect(Collectors.joining("; ")));
            }
            TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
        }
    }

    public void fail(String task) {
        driver.kill(coordinator.snapshot().tasks().stream()
                .filter(state -> state.task().equals(task))
                .map(ThreadedJob::latest)
                .filter(attempt -> attempt.phase().compareTo(Snapshot.Phase.RUNNING) <= 0)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(task + " is not running; wait for one of its events"))
                .evaluator());
    }

    public void scale(int workers) {
        coordinator.scale(workers);
    }

    @Override
    public void close() {
        finished(Outcome.of(Outcome.Kind.KILLED, "The test closed the job."));
        driver.close(THREAD_TIMEOUT);
        LocalFiles.delete(work);
    }

    private synchronized void record(LoggedEvent event) {
        events.accept(event);
        notifyAll();
    }

    private synchronized void finished(Outcome ended) {
        if (outcome == null) {
            try {
                results = new MappedResults(ended, store::file);
                outcome = ended;
            } catch (IOException e) {
                outcome = StepFailure.of("read the results of", e);
            }
            notifyAll();
        }
    }

    private static Snapshot.AttemptState latest(Snapshot.TaskState task) {
        return task.attempts().get(task.attempts().size() - 1);
    }

    private static String describe(Snapshot.TaskState task) {
        StringBuilder text =
                new StringBuilder(task.task() + " is " + latest(task).phase());
        for (Progress group : latest(task).report().groups()) {
            Progress.Wait wait = group.waiting();
            if (wait != null) {
                text.append(", in ").append(wait.call()).append(" waiting for ").append(wait.awaited());
            }
        }
        return text.toString();
    }
}
