package org.atoll.core.internal.membership;

import org.atoll.core.internal.protocol.ToDriver;
import org.jspecify.annotations.Nullable;

/** What depends on the kind of driver: when groups form, what follows a failure, and when the job is over. */
interface Supervisor extends Roster.Listener {
    /** Takes the events that concern evaluators or an application's own driver, and ticks. */
    void apply(Event event);

    /** Returns the attempt that a hello comes from, or null to turn it away. */
    @Nullable
    Attempt recognise(AttemptId id);

    /** Returns whether all the tasks seem to have been suspended, while the driver runs on. */
    default boolean isSuspended(long now) {
        return false;
    }

    /** Hears that an attempt's program did not catch the end of its view. */
    void cannotRejoin(Attempt attempt, String reason);

    void startAgain(Attempt asker, ToDriver.StartAgain request);

    /** Hears that a task which was given notice has saved a checkpoint. */
    default void saved() {}

    /** Takes every step that the state now allows. It runs after each event that may have changed who is where. */
    void settle();
}
