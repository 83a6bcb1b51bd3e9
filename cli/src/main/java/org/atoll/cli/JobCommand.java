package org.atoll.cli;

import java.io.IOException;
import java.net.SocketTimeoutException;
import org.atoll.driver.command.CommandFailure;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.client.AttachedJob;
import org.atoll.driver.internal.client.JobIndex;
import org.jspecify.annotations.Nullable;

/** A command about a job that was started earlier. */
abstract class JobCommand implements Subcommand {
    static final String JOB = "The job's id, or its folder.";
    static final String JOB_OR_LATEST = "The job's id, or its folder (default: the latest).";

    /** Returns the job's id or its folder; null for the latest. */
    abstract @Nullable String job();

    abstract void run(AttachedJob job, Terminal terminal) throws IOException, InterruptedException;

    @Override
    public final void run(Terminal terminal) throws IOException, InterruptedException {
        String named = job();
        try (AttachedJob attached = AttachedJob.find(
                named != null ? named : new JobIndex().latest().path().toString())) {
            run(attached, terminal);
        } catch (AttachedJob.EndedException | SocketTimeoutException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()));
        }
    }
}
