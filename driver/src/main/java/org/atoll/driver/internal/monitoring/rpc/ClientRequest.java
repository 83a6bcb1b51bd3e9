package org.atoll.driver.internal.monitoring.rpc;

import java.util.List;

/** What a client asks of the driver. A connection carries one request. */
public sealed interface ClientRequest {
    /**
     * Asks for the events and then the outcome.
     *
     * @param journal the journal that {@code position} is in; any other is followed from its start
     */
    record Follow(long journal, long position) implements ClientRequest {}

    /** A follower's answer to the outcome, after which the driver may exit. */
    record Received() implements ClientRequest {}

    /** Asks for the status, once. */
    record Status() implements ClientRequest {}

    /** Asks for the job's members. */
    record Members() implements ClientRequest {}

    /** Sets the number of workers. */
    record Scale(int workers) implements ClientRequest {}

    /** Has the status and the page show warnings that the client has recorded. They do not become events again. */
    record ShowWarnings(List<String> messages) implements ClientRequest {}

    /** Ends the job as killed. */
    record Kill() implements ClientRequest {}
}
