package org.atoll.spark;

import java.io.Serializable;
import org.atoll.core.internal.elastic.SavedState;
import org.jspecify.annotations.Nullable;

/**
 * How a worker's task has ended. Spark tries a task again if it throws, so it throws only if it is to be replaced. The
 * result is not here, but goes to the coordinator: Spark may take a speculative copy's end in place of this one.
 */
sealed interface TaskEnd extends Serializable {
    /** The job has ended, well or not, or this task never had a part in it. */
    record Over(String reason, @Nullable SavedState state) implements TaskEnd {}

    /** The program can go on only in another launch. */
    record Again(String reason, @Nullable SavedState state) implements TaskEnd {}

    /** The program has thrown this. */
    record Threw(Throwable thrown) implements TaskEnd {}
}
