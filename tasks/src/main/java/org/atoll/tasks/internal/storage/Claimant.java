package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * The process that claimed a folder, for whoever finds the claim.
 *
 * @param time when it did, in epoch milliseconds
 */
public record Claimant(String user, String host, long pid, long time) {
    /** Has the name without a look-up, which may be slow or fail. */
    private static final Path HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    public static Claimant now() {
        return new Claimant(
                System.getProperty("user.name"),
                thisHost(),
                ProcessHandle.current().pid(),
                System.currentTimeMillis());
    }

    /** Says who it is and, on its own host, whether it can still be seen. */
    public String describe() {
        Instant claimed = Instant.ofEpochMilli(time);
        String who = "Process " + pid + " of " + user + " on " + host + " took the folder at "
                + claimed.truncatedTo(ChronoUnit.SECONDS);
        if (!host.equals(thisHost())) {
            return who + ".";
        }
        // A process that started later has only been given the same id.
        Optional<ProcessHandle> process = ProcessHandle.of(pid)
                .filter(found -> found.info().startInstant().stream().noneMatch(claimed::isBefore));
        return who + (process.isPresent() ? ", and is still running." : ", and is gone. A job on YARN may outlive it.");
    }

    private static String thisHost() {
        try {
            return Files.exists(HOST_NAME)
                    ? Files.readString(HOST_NAME).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "a host without a name";
        }
    }
}
