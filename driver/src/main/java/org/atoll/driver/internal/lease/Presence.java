package org.atoll.driver.internal.lease;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a process that holds a {@link Lease}, or held one.
 *
 * @param holder null if it has not said who it is
 * @param renewed its last sign of life
 */
public record Presence(State state, @Nullable Holder holder, Instant renewed) {
    public static final Presence GONE = new Presence(State.GONE, null, Instant.EPOCH);

    /** Whether the process lives. */
    public enum State {
        /** It is in this host's table of processes. */
        HERE,
        /** It is on another host, and has lately given a sign of life. */
        ELSEWHERE,
        /** Its batch system has suspended it. */
        SUSPENDED,
        /** It is on another host, and may be dead, stopped or cut off. Nothing of it may be touched. */
        SILENT,
        /** It has died, or has given the lease up. */
        GONE
    }

    /** Tells whether it may live, where this host can neither see nor signal it. */
    public boolean isRemote() {
        return state != State.HERE && state != State.GONE;
    }

    /** Completes a sentence that begins with the process, as in "The job's command ...". */
    public String describe() {
        String where = holder == null
                ? "a host that was not recorded"
                : holder.process().host() + " (process " + holder.process().pid() + ")";
        return switch (state) {
            case HERE, ELSEWHERE -> "runs on " + where;
            case SUSPENDED -> "is suspended on " + where;
            case SILENT ->
                "ran on " + where + ", and has given no sign of life since " + renewed.truncatedTo(ChronoUnit.SECONDS);
            case GONE -> "has ended";
        };
    }
}
