package org.atoll.tasks;

/** Tells the driver, and so the user, how a task is doing. Safe for many threads. */
public interface Reporter {
    /** Sets how much of its work the task has done, from 0 to 1. The master's value is the job's. */
    void progress(double fraction);

    /**
     * Adds to one of this attempt's counters. The job's total counts only each task's latest attempt.
     *
     * @throws IllegalArgumentException for more than 256 counters, or a name longer than 200 characters
     */
    void count(String name, long amount);

    /** Sets the iteration that this task is at. */
    void iteration(long iteration);

    /** Sets the iteration, and records it with its objective as an {@code iteration} event of the job. */
    void iteration(long iteration, double objective);

    /** Prints a line on the client's standard output. Blocks while the driver is behind, and loses nothing. */
    void out(String line);

    /** Prints a line on the client's standard error. Blocks while the driver is behind, and loses nothing. */
    void err(String line);
}
