package org.atoll.tasks.internal.storage;

import javax.inject.Inject;
import org.apache.reef.tang.annotations.DefaultImplementation;

/** The job's part in a task's checkpoints, such as its wish for one before it ends. Safe for many threads. */
@DefaultImplementation(LastCheckpoint.Unwanted.class)
public interface LastCheckpoint {
    boolean isWanted();

    /** Throws if the task's state is not to be trusted, since a later attempt would go on from it. */
    default void checkMaySave() {}

    /** Is told of each checkpoint that has been written whole. */
    void saved();

    /** For a writer that has no driver. */
    final class Unwanted implements LastCheckpoint {
        @Inject
        public Unwanted() {}

        @Override
        public boolean isWanted() {
            return false;
        }

        @Override
        public void saved() {}
    }
}
