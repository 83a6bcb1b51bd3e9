package org.atoll.cli;

import java.io.IOException;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.client.AttachedJob;
import org.atoll.tasks.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code atoll scale}. */
@Command(
        name = "scale",
        description = {
            "Grows or shrinks a running job.",
            "Returns once the driver has agreed; workers come and go later."
        },
        footerHeading = "%nExamples:%n",
        footer = "  atoll scale runs/a9a 5")
public final class ScaleCommand extends JobCommand {
    @Parameters(index = "0", paramLabel = "JOB", description = JOB)
    private String job;

    @Parameters(index = "1", paramLabel = "WORKERS", description = "The number of workers; the master is not counted.")
    private int workers;

    @Override
    String job() {
        return job;
    }

    @Override
    void run(AttachedJob job, Terminal terminal) throws IOException, InterruptedException {
        if (workers < 1) {
            throw new BadInputException(
                    "WORKERS must be at least 1, not " + workers + ". To end the job, use 'atoll kill'.");
        }
        try {
            job.scale(workers);
        } catch (IllegalArgumentException refusal) {
            throw new BadInputException(String.valueOf(refusal.getMessage()), refusal);
        }
        terminal.out(
                "Job " + job.folder().id() + " is scaling to " + workers + (workers == 1 ? " worker." : " workers."));
    }
}
