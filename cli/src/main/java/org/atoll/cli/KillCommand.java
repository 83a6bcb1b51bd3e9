package org.atoll.cli;

import java.io.IOException;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.client.AttachedJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code atoll kill}. */
@Command(
        name = "kill",
        description = "Ends a job, and waits until it has ended.",
        footerHeading = "%nExamples:%n",
        footer = "  atoll kill runs/a9a")
public final class KillCommand extends JobCommand {
    @Parameters(paramLabel = "JOB", description = JOB)
    private String job;

    @Option(
            names = "--force",
            description = "Takes a job for dead that gives no sign of life on another host. Be sure that it is.")
    private boolean force;

    @Override
    String job() {
        return job;
    }

    @Override
    void run(AttachedJob job, Terminal terminal) throws IOException, InterruptedException {
        if (force && job.giveUpClient()) {
            job.kill();
            terminal.out("Job " + job.folder().id() + " is recorded as ended.");
        } else if (job.hasEnded()) {
            terminal.out("Job " + job.folder().id() + " had already ended.");
        } else {
            job.kill();
            terminal.out("Job " + job.folder().id() + " has ended.");
        }
    }
}
