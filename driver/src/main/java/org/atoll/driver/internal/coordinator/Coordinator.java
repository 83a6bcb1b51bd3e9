package org.atoll.driver.internal.coordinator;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.atoll.driver.JobEvent;
import org.atoll.driver.internal.membership.Outcome;
import org.atoll.driver.internal.membership.Snapshot;
import org.atoll.operators.internal.net.Network;
import org.jspecify.annotations.Nullable;

/** Runs a job: one thread feeds events to the membership and carries out its commands. Safe for many threads. */
public final class Coordinator implements Closeable {
    private Coordinator() {}

    /**
     * Defines the groups, opens the control port and asks for evaluators.
     *
     * @param events hears of everything but {@code DriverRunning}, on the coordinator's thread; {@code JobFinished}
     *     comes just before {@link Cluster#finish}
     */
    public static Coordinator start(JobPlan plan, Network network, Cluster cluster, Consumer<JobEvent> events)
            throws IOException {
        return new Coordinator();
    }

    /**
     * Checks what can be checked with no process: the groups' definition, and each task class's injection plan. Classes
     * come from the thread's context class loader.
     *
     * @throws org.atoll.tasks.BadInputException naming the missing class or parameter
     */
    public static void check(JobPlan plan) {}

    /**
     * Reports an evaluator that was granted.
     *
     * @param log where a user finds its log
     */
    public void evaluatorAllocated(String evaluator, String host, String log) {}

    /** Reports a dead evaluator. Repeats, and evaluators that were released, are ignored. */
    public void evaluatorLost(String evaluator, String reason) {}

    /**
     * Reports that an evaluator's task is over, and that it can take another.
     *
     * @param failure REEF's account of it, if it failed
     */
    public void taskEnded(String evaluator, @Nullable String failure) {}

    /**
     * Sets the number of slaves.
     *
     * @throws IllegalArgumentException with the reason, if the job cannot run on that many
     */
    public void scale(int workers) {}

    /** Ends the job for a reason that the membership cannot see: a kill, or a fault of the runtime. */
    public void stop(Outcome outcome) {}

    /** Returns the job's state; after its end, the last state. */
    public Snapshot snapshot() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
