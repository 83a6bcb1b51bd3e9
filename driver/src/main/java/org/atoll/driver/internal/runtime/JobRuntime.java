package org.atoll.driver.internal.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.reef.tang.Configuration;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Presence;
import org.jspecify.annotations.Nullable;

/**
 * A place where jobs run. A runtime starts a job's driver, gives clients a {@link Handle} on it, and gives the driver
 * its {@link Evaluators}; everything else is the same on all of them.
 */
public interface JobRuntime {
    /**
     * Starts a job's driver, or leaves nothing staged. The steps are: refuse a job that can never run here, choose an
     * id, call {@link JobRequest#plan} and {@link JobRequest#createFolder}, and start the driver with the folder's
     * secret.
     *
     * @throws org.atoll.tasks.BadInputException for exit status 2
     */
    Handle submit(JobRequest request) throws IOException;

    /** Finds a job that was submitted earlier, perhaps by another process. */
    Handle attach(JobFolder folder) throws IOException;

    /** A client's handle on a submitted job. It works when the driver does not. Safe for many threads. */
    interface Handle extends Closeable {
        /** Returns the state once it differs from the known one, or when the time is up; with none known, at once. */
        DriverState await(@Nullable DriverState known, Duration timeout) throws IOException, InterruptedException;

        /** Is told how long the driver has not answered. A runtime that would never replace it ends the job. */
        default void unanswered(Duration silence) throws IOException {}

        /** Returns the job's failure if one of its own tasks is shutting this JVM down. */
        default Optional<Outcome> exitByTask() {
            return Optional.empty();
        }

        /** Returns the client on another host that the job would end with, if there is one and it may live. */
        default Optional<Presence> remoteClient() throws IOException {
            return Optional.empty();
        }

        /** Ends the job without the driver's help, or asks its remote client to. Harmless once it has ended. */
        void kill() throws IOException;

        /** After the end: brings back shared folders, logs and (on success) output files, and deletes the copies. */
        void collect(boolean succeeded) throws IOException;

        /** After the end, and before {@link #collect}: hands on the events that were kept for want of a client. */
        default void replay(Consumer<LoggedEvent> events) throws IOException {}

        /** Brings the logs so far to the job's folder, if the runtime keeps them elsewhere. Works at any time. */
        default void fetchLogs() throws IOException {}

        /** Releases the handle. A detached job goes on. */
        @Override
        void close() throws IOException;
    }

    /**
     * A driver's evaluators: REEF's processes, or threads. No method may block, and what
     * happens is reported to the {@code Coordinator}.
     *
     * <p>An evaluator gives its tasks two objects that outlive them, through the injector that it forks for each: the
     * process's {@code Network} and a {@code ShardCache}.
     */
    interface Evaluators {
        /** Tells whether a cluster may take them away. The runtime then reports {@code evaluatorRevoked}. */
        default boolean areRevocable() {
            return false;
        }

        /** Returns why the job can never have this many, if that is known. */
        default Optional<String> objectTo(int evaluators) {
            return Optional.empty();
        }

        /** Asks for more evaluators. Each is answered by {@code evaluatorAllocated}. */
        void request(int count);

        /**
         * Runs a task on an evaluator that has none, launching the evaluator first if it is new. Answered by {@code
         * taskEnded} or {@code evaluatorLost}.
         *
         * @param task the task's id; an evaluator only ever runs attempts of one
         * @param configuration a complete REEF task configuration
         */
        void start(String evaluator, String task, Configuration configuration);

        /**
         * Ends an evaluator's process, even one that is stopped or not yet launched. Nothing answers this.
         *
         * @param grace how long it may take to end in good order, before it is killed
         */
        void release(String evaluator, Duration grace);

        /** Releases every evaluator, and any that is granted later; then runs the action. The last call. */
        void releaseAll(Duration grace, Runnable then);
    }
}
