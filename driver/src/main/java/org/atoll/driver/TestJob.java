package org.atoll.driver;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.atoll.driver.internal.client.ThreadedJob;
import org.atoll.driver.internal.client.Verifier;

/**
 * A job whose tasks run on threads of this JVM, for unit tests. The driver, the operators and the recovery are those of
 * a real job, on loopback; only the processes are missing.
 *
 * <pre>{@code
 * try (TestJob job = TestJob.start(Job.of(MyTask.class).set(Workers.class, 3))) {
 *     job.awaitEvent(JobEvent.Iteration.class, event -> event.iteration() == 5, Duration.ofSeconds(10));
 *     job.fail("SlaveTask-1");
 *     assertEquals(0, job.await(Duration.ofSeconds(10)).exitStatus());
 * }
 * }</pre>
 *
 * <p>The job's classes must be on this JVM's class path, and its tasks share their static fields. It has no folder and
 * no page, ships and saves no file, and ignores what it was told about runtimes and JVMs. Safe for many threads.
 */
public final class TestJob implements AutoCloseable {
    private final Queue<JobEvent> events = new ConcurrentLinkedQueue<>();
    private final ThreadedJob job;

    private TestJob(Job described) throws IOException {
        job = new ThreadedJob(described.spec(), event -> events.add(PublicForms.of(event)));
    }

    /**
     * Checks the job as {@link Job#run} does, and starts it.
     *
     * @throws org.atoll.tasks.BadInputException naming the class, parameter or path that is wrong
     */
    public static TestJob start(Job job) throws IOException {
        return new TestJob(job);
    }

    /**
     * Runs the job calm and then disturbed, as {@link Job#verify} describes, and waits for each of the two.
     *
     * @return the calm job's result if they agree, and otherwise one with exit status 1 that says where they part
     */
    public static JobResult verify(Job job, Duration timeout)
            throws IOException, InterruptedException, TimeoutException {
        return PublicForms.of(Verifier.verifyOnThreads(job.spec(), timeout));
    }

    /** Returns the events of one kind so far, in order; {@code JobEvent.class} gives all. */
    public <E extends JobEvent> List<E> events(Class<E> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /**
     * Waits for the first event that matches, which may have passed already.
     *
     * @throws IllegalStateException if the job ends without one
     */
    public <E extends JobEvent> E awaitEvent(Class<E> kind, Predicate<? super E> matches, Duration timeout)
            throws InterruptedException, TimeoutException {
        return job.await(() -> events(kind).stream().filter(matches).findFirst(), timeout);
    }

    /**
     * Ends a task's attempt as the death of its process would: it costs an attempt, and the loaded shards are lost. The
     * task's thread is interrupted; one that ignores this runs on, cut off from the others.
     *
     * @throws IllegalStateException if the task is not running
     */
    public void fail(String task) {
        job.fail(task);
    }

    /**
     * Sets the number of slaves, as {@code atoll scale} does.
     *
     * @throws IllegalArgumentException if the job cannot run on that many, or its program cannot follow the change
     */
    public void scale(int workers) {
        job.scale(workers);
    }

    /**
     * Waits for the job's end. A job that failed is a result too.
     *
     * @throws TimeoutException saying what each task is waiting for
     */
    public JobResult await(Duration timeout) throws InterruptedException, TimeoutException {
        return PublicForms.of(job.await(job::result, timeout));
    }

    /** Kills the job if it still runs, and waits up to ten seconds for its threads. */
    @Override
    public void close() {
        job.close();
    }
}
