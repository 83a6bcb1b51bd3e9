package org.atoll.core.internal.elastic;

import java.io.Serializable;
import java.util.Comparator;

/**
 * What a checkpoint would hold, for a job that starts again without one.
 *
 * @param call the number of the program's call of {@code Elastic}
 * @param step the next one of that call
 */
public record SavedState(long call, long step, byte[] content) implements Serializable {
    /** A state that is further along is greater. */
    public static final Comparator<SavedState> PROGRESS =
            Comparator.comparingLong(SavedState::call).thenComparingLong(SavedState::step);
}
