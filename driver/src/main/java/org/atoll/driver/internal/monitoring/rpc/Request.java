package org.atoll.driver.internal.monitoring.rpc;

import java.util.List;

/** What a client asks of the driver. A connection carries one request. */
public sealed interface Request {
    /**
     * Asks for the events and then the outcome.
     *
     * @param journal the journal that {@code position} is in; any other is followed from its start
     */
    record Follow(long journal, long position) implements Request {}

    /** A follower's answer to the outcome, after which the driver may exit. */
    record Received() implements Request {}

    /** Asks for the status, once. */
    record Status() implements Request {}

    /** Asks for the job's members. */
    record Members() implements Request {}

    /** Sets the number of workers. */
    record Scale(int workers) implements Request {}

    /** Has the status and the page show warnings that the client has recorded. They do not become events again. */
    record ShowWarnings(List<String> messages) implements Request {}

    /** Ends the job as killed. */
    record Kill() implements Request {}
}
