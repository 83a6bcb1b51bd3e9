package org.atoll.cli;

import java.io.IOException;
import java.time.Duration;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.client.AttachedJob;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code atoll status}. */
@Command(
        name = "status",
        description = "Shows a job's tasks, and who is waiting for whom.",
        footerHeading = "%nExamples:%n",
        footer = {"  atoll status runs/a9a --watch", "  atoll status runs/a9a --json | jq '.tasks[] | select(.slow)'"})
public final class StatusCommand extends JobCommand {
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

    @Parameters(arity = "0..1", paramLabel = "JOB", description = JOB_OR_LATEST)
    private @Nullable String job;

    @Option(names = "--json", description = "Prints one JSON object; with --watch, one a line.")
    private boolean json;

    @Option(names = "--watch", description = "Shows the status every second, until the job ends.")
    private boolean watch;

    @Override
    @Nullable
    String job() {
        return job;
    }

    @Override
    void run(AttachedJob job, Terminal terminal) throws IOException, InterruptedException {
        while (true) {
            JobStatus status = job.status();
            if (json) {
                terminal.json(status);
            } else {
                if (watch) {
                    terminal.clear();
                }
                terminal.out(StatusText.of(status, job.folder().report()) + (watch ? "\n" : ""));
            }
            if (!watch || status.state().isFinal()) {
                return;
            }
            Thread.sleep(WATCH_INTERVAL.toMillis());
        }
    }
}
