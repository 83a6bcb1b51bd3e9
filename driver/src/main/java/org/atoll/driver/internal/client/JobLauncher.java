package org.atoll.driver.internal.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.reef.Preloader;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.NewFolder;
import org.atoll.driver.internal.runtime.OptionScope;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;

/** Checks a job and submits it to its runtime. A {@link JobMonitor} takes it from there to its end. */
public final class JobLauncher {
    /** Makes a job's folder, and starts its driver. */
    public interface Starter {
        JobRuntime.Handle start(NewFolder folder) throws IOException;
    }

    private JobLauncher() {}

    public static RunResult run(JobSpec spec, JobListeners listeners) {
        Preloader.begin();
        try (Interruption interruption = new Interruption()) {
            try {
                Preloader.awaitTang();
                JobRuntime runtime = RuntimeKind.named(spec.placement().runtime());
                try (JobRequest request = new JobRequest(spec, RuntimeKind::stillRuns)) {
                    OptionScope.check(request, System.getenv());
                    return run(
                            request.folder(),
                            folder -> runtime.submit(request),
                            () -> new JobMonitor.Options(
                                    request.warnings(), spec.placement().detach()),
                            listeners,
                            interruption);
                }
            } catch (IOException | UncheckedIOException | BadInputException | InvalidPathException e) {
                return RunResult.of(interruption.explain("start", e), Optional.empty());
            }
        }
    }

    /** Runs a job that has no plan, since Atoll does not start its tasks. */
    public static RunResult run(NewFolder folder, JobListeners listeners, Starter starter) {
        try (Interruption interruption = new Interruption()) {
            try (folder) {
                return run(folder, starter, () -> new JobMonitor.Options(List.of(), false), listeners, interruption);
            } catch (IOException | UncheckedIOException | BadInputException | InvalidPathException e) {
                return RunResult.of(interruption.explain("start", e), Optional.empty());
            }
        }
    }

    /** The options is known only once the job has been submitted. */
    private static RunResult run(
            NewFolder folder,
            Starter starter,
            Supplier<JobMonitor.Options> options,
            JobListeners listeners,
            Interruption interruption)
            throws IOException {
        JobRuntime.Handle job;
        try {
            job = starter.start(folder);
        } catch (IOException | BadInputException e) {
            if (folder.get().isEmpty()) {
                throw e;
            }
            Outcome failure = interruption.explain("submit", e);
            try (JobMonitor monitor = new JobMonitor(folder.get().orElseThrow(), listeners, interruption)) {
                options.get().warnings().forEach(monitor::warn);
                return monitor.finish(failure, false);
            }
        }
        try (job) {
            KillRequests requests = new KillRequests(folder.get().orElseThrow(), job);
            try (requests;
                    JobMonitor monitor = new JobMonitor(folder.get().orElseThrow(), listeners, interruption)) {
                return monitor.follow(job, options.get());
            } catch (IOException e) {
                // The caller is told of a failure, so the job must not run on.
                job.kill();
                throw e;
            }
        }
    }
}
