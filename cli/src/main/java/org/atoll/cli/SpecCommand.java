package org.atoll.cli;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.atoll.driver.JobClient;
import org.atoll.driver.JobEndedException;
import org.atoll.driver.command.CommandFailure;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.tasks.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code atoll spec}. */
@Command(
        name = "spec",
        description = "Prints the addresses of a job's master and workers, as JSON.",
        footerHeading = "%nExamples:%n",
        footer = "  atoll spec runs/a9a --wait --timeout 60")
public final class SpecCommand implements Subcommand {
    private static final int FOLDER_WAIT_SECONDS = 15;
    private static final int RETRY_MILLIS = 100;

    @Parameters(paramLabel = "JOB", description = "The job's id, or its folder.")
    private String job;

    @Option(names = "--wait", description = "Waits for the job to form, instead of failing with 'not ready'.")
    private boolean await;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "The limit of --wait (default: 600).")
    private int timeoutSeconds = 600;

    @Option(names = "--json", description = "Prints an error as JSON too.")
    @SuppressWarnings("UnusedVariable") // The dispatcher, which prints errors, looks for it.
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        if (timeoutSeconds < 0) {
            throw new BadInputException("--timeout must be 0 or more, not " + timeoutSeconds + ".");
        }
        try (JobClient client = find()) {
            terminal.json(client.clusterSpec(Duration.ofSeconds(await ? timeoutSeconds : 0))
                    .orElseThrow(() -> new CommandFailure("The job is not ready"
                            + (await ? " after " + timeoutSeconds + " s" : "; --wait waits for it")
                            + ". See 'atoll status " + job + "'.")));
        } catch (JobEndedException | SocketTimeoutException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()));
        }
    }

    /** A script may start a job and wait for its spec in the next line, before the job has made its folder. */
    private JobClient find() throws IOException, InterruptedException {
        long waitSeconds = await ? Math.min(timeoutSeconds, FOLDER_WAIT_SECONDS) : 0;
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(waitSeconds);
        while (true) {
            try {
                return JobClient.find(job);
            } catch (BadInputException noSuchJob) {
                if (System.nanoTime() - deadlineNanos >= 0) {
                    throw noSuchJob;
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }
}
