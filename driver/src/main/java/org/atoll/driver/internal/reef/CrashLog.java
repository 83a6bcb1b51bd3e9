package org.atoll.driver.internal.reef;

import java.util.List;
import java.util.Optional;

/** Reads from the end of a dead JVM's log why it could not start or go on. */
public final class CrashLog {
    private static final int MAX_CHARS = 300;
    private static final String CAUSED_BY = "Caused by: ";
    /** A process that a signal has ended exits with this plus the signal's number. */
    private static final int SIGNALLED = 128;

    private static final int MAX_SIGNAL = 64;

    private CrashLog() {}

    /** Completes "The process ...", from its exit status. */
    public static String exit(int status) {
        return status > SIGNALLED && status <= SIGNALLED + MAX_SIGNAL
                ? "was ended by signal " + (status - SIGNALLED)
                : "exited with status " + status;
    }

    /** Returns the line that says why, if any does. */
    public static Optional<String> cause(List<String> lines) {
        for (int at = lines.size() - 1; at >= 0; at--) {
            if (lines.get(at).contains(Exit.CRASH_NOTE)) {
                return lines.subList(at + 1, lines.size()).stream()
                        .filter(line -> line.startsWith(CAUSED_BY))
                        .reduce((outer, inner) -> inner)
                        .map(line -> line.substring(CAUSED_BY.length()))
                        .or(lines.stream().skip(at + 1L)::findFirst)
                        .map(CrashLog::shorten);
            }
        }
        boolean neverStarted = lines.stream()
                .anyMatch(line -> line.startsWith("Error")
                        || line.startsWith("ERROR: transport")
                        || line.startsWith("/bin/bash:"));
        return neverStarted ? Optional.of(shorten(String.join(" ", lines))) : Optional.empty();
    }

    public static String shorten(String text) {
        return text.length() <= MAX_CHARS ? text : text.substring(0, MAX_CHARS) + "...";
    }
}
