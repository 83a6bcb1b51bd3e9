package org.atoll.driver.internal.client;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.FolderLock;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.joined.JoinedRuntime;
import org.atoll.driver.internal.runtime.local.LocalRuntime;
import org.atoll.driver.internal.runtime.slurm.SlurmRuntime;
import org.atoll.driver.internal.runtime.threads.ThreadRuntime;
import org.atoll.driver.internal.runtime.yarn.YarnRuntime;
import org.atoll.tasks.BadInputException;

/** The runtimes. {@code --runtime} and a job's folder have their names in lower case. */
public enum RuntimeKind {
    LOCAL,
    THREADS,
    YARN,
    SLURM,
    JOINED;

    /** Loads only the runtime that is asked for, since YARN's classes take long. */
    static JobRuntime named(String name) {
        RuntimeKind kind = Stream.of(values())
                .filter(each -> each.name().toLowerCase(Locale.ROOT).equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "There is no runtime '" + name + "'; --runtime is local, threads, yarn or slurm."));
        return switch (kind) {
            case LOCAL -> new LocalRuntime();
            case THREADS -> new ThreadRuntime();
            case YARN -> new YarnRuntime();
            case SLURM -> new SlurmRuntime();
            case JOINED -> new JoinedRuntime();
        };
    }

    /** Asks a job's own runtime for a handle on it. */
    static JobRuntime.Handle attach(JobFolder folder) throws IOException {
        return named(folder.description().runtime()).attach(folder);
    }

    /** A detached job holds no lock on its folder, so its runtime is asked. */
    public static boolean stillRuns(JobFolder earlier) {
        if (EventLog.isFinished(earlier)) {
            return false;
        }
        try (JobRuntime.Handle job = attach(earlier)) {
            Optional<Presence> silent = job.remoteClient().filter(client -> client.state() == Presence.State.SILENT);
            if (silent.isPresent()) {
                throw FolderLock.silent(earlier.path(), silent.get());
            }
            return !(job.await(null, Duration.ZERO) instanceof DriverState.Ended);
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot tell whether the job in " + earlier.path() + " still runs (" + e.getMessage()
                            + "); choose another --job-dir.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
