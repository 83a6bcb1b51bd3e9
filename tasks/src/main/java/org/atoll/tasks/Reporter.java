package org.atoll.tasks;

import java.util.Map;

/** Tells the driver, and so the user, how a task is doing. Safe for many threads. */
public interface Reporter {
    /**
     * The key of the label in {@link #describe} that names the stage which begins with the next iteration, such as
     * {@code Fit 7 of 21: lambda 0.1}. What follows the colon is a detail. The page marks each stage on its curves.
     */
    String STAGE = "atoll.stage";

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

    /**
     * Records the values of named series at an iteration, such as a loss and a validation score. The page plots each.
     *
     * @throws IllegalArgumentException for more than 16 series, or a name longer than 200 characters
     */
    void series(long iteration, Map<String, Double> values);

    /**
     * Tells the page and {@code atoll status} how to present the job. The latest call of any task holds.
     *
     * @param iterations the most that the job will make; 0 if that is not known
     * @param targets the values that series are to reach, by name
     * @param labels words for people, by the name of a series or a counter, or under {@code objective}
     * @throws IllegalArgumentException for more than 256 entries, or a text longer than 200 characters
     */
    void describe(long iterations, Map<String, Double> targets, Map<String, String> labels);

    /** Gives a warning, which the client prints and the job's status and page keep. */
    void warn(String message);

    /** Prints a line on the client's standard output. Blocks while the driver is behind, and loses nothing. */
    void out(String line);

    /** Prints a line on the client's standard error. Blocks while the driver is behind, and loses nothing. */
    void err(String line);
}
