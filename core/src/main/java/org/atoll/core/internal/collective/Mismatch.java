package org.atoll.core.internal.collective;

import org.atoll.operators.GroupException;

/** Words the error for a message that is not what a call expects. */
public interface Mismatch {
    GroupException of(Envelope expected, int expectedCount, Incoming found);
}
