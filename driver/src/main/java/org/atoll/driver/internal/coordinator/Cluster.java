package org.atoll.driver.internal.coordinator;

import org.apache.reef.tang.Configuration;
import org.atoll.driver.internal.membership.Outcome;

/**
 * Evaluators, as the {@link Coordinator} sees them: REEF's in a job, threads in a user's test. Its methods are called
 * from one thread and must not block.
 *
 * <p>An evaluator gives its tasks two objects that outlive them, through the injector that it forks for each: the
 * process's {@code Network} and a {@code ShardCache}.
 */
public interface Cluster {
    /** Asks for more evaluators. Each is answered by {@link Coordinator#evaluatorAllocated}. */
    void request(int count);

    /**
     * Runs a task on an evaluator that has none, launching the evaluator first if it is new. Answered by
     * {@link Coordinator#taskEnded} or {@link Coordinator#evaluatorLost}.
     *
     * @param configuration a complete REEF task configuration
     */
    void start(String evaluator, Configuration configuration);

    /** Ends an evaluator's process, even one that is stopped, deaf or not yet launched. Nothing answers this. */
    void release(String evaluator);

    /** Ends the job: cancels pending requests and releases every evaluator. The last call. */
    void finish(Outcome outcome);
}
