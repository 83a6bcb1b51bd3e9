package org.atoll.core.internal.elastic;

import java.io.IOException;
import org.atoll.core.internal.group.Reductions;

/**
 * Sees a member's program from within {@link ElasticLoop}, on the program's thread. It may throw to end the program.
 */
interface ProgramObserver {
    /** For a job that is not being verified. */
    ProgramObserver NONE = new ProgramObserver() {};

    /** Returns whether the job is to show its faults, so that it neither starts again nor waits for a step to check. */
    default boolean isVerifying() {
        return false;
    }

    default void callBegins(long call, CallKind kind, String line) {}

    /** Hears of a step before the members vote on it, and returns whether they are to drop it and rejoin. */
    default boolean stepRan(long step, boolean more, Reductions reduced) throws IOException, InterruptedException {
        return false;
    }

    /** Hears of a new view, and returns whether the members are to rejoin once more. */
    default boolean rejoined() throws IOException, InterruptedException {
        return false;
    }

    default void actionBegins() throws IOException {}

    default void actionEnds() throws IOException {}
}
