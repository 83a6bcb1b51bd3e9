package org.atoll.core.internal.membership;

import java.util.List;

/** A job's membership, as a state machine. One thread at a time may call it. */
public sealed interface Membership permits EventRouter, ManagedMembership {
    /** Returns the membership under an application's own driver. */
    static Membership underOwnDriver(Timeouts timeouts) {
        return new OwnDriverSupervisor(timeouts).membership();
    }

    /**
     * Returns what is to be done about an event. The time is in milliseconds, and never goes back.
     *
     * @param more whether another event follows at once. To settle takes a look at every task, so a run of the events
     *     that every task causes is settled once, at its end; otherwise a recovery would be quadratic
     */
    List<Command> handle(Event event, long now, boolean more);
}
