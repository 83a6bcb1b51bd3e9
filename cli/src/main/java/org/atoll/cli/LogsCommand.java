package org.atoll.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.client.AttachedJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code atoll logs}. */
@Command(
        name = "logs",
        description = "Prints a job's logs, or those of one task's attempts.",
        footerHeading = "%nExamples:%n",
        footer = {"  atoll logs -f --tail 20", "  atoll logs runs/a9a SlaveTask-1"})
public final class LogsCommand extends JobCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "JOB", description = JOB_OR_LATEST)
    private @Nullable String job;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TASK",
            description = "A task's id, or 'driver' (default: all).")
    private @Nullable String task;

    @Option(
            names = {"-f", "--follow"},
            description = "Goes on with new lines until the job ends.")
    private boolean follow;

    @Option(names = "--tail", paramLabel = "N", description = "Starts with the last N lines of each log.")
    private int tail = Integer.MAX_VALUE;

    @Override
    @Nullable
    String job() {
        return namesOnlyATask() ? null : job;
    }

    @Override
    void run(AttachedJob attached, Terminal terminal) throws IOException, InterruptedException {
        attached.logs(namesOnlyATask() ? job : task, tail, follow, terminal::out);
    }

    private boolean namesOnlyATask() {
        return task == null
                && job != null
                && job.matches("driver|MasterTask|SlaveTask-\\d+")
                && !Files.exists(Path.of(job, "job.json"));
    }
}
