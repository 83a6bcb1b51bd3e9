package org.atoll.tasks.internal.storage;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The process that claimed a folder, for whoever finds the claim.
 *
 * @param time when it did, in epoch milliseconds
 * @param process null in the claim of an earlier release
 */
public record Claimant(
        String user,
        String host,
        long pid,
        long time,
        @Nullable HostProcess process) {
    public static Claimant now() {
        HostProcess self = HostProcess.current();
        return new Claimant(System.getProperty("user.name"), self.host(), self.pid(), System.currentTimeMillis(), self);
    }

    /** Says who it is and, where that can be seen, whether it still runs. */
    public String describe() {
        String who = "Process " + pid + " of " + user + " on " + host + " took the folder at "
                + Instant.ofEpochMilli(time).truncatedTo(ChronoUnit.SECONDS);
        if (process == null || !process.isVisible()) {
            return who + ".";
        }
        return who
                + (process.find().isPresent()
                        ? ", and is still running."
                        : ", and is gone. A job on YARN may outlive it.");
    }
}
