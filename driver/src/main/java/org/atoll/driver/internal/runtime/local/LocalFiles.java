package org.atoll.driver.internal.runtime.local;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.reef.CrashLog;
import org.atoll.driver.internal.runtime.DriverState;

/** What both the client and the driver of a local job do with its files, since either may be the last alive. */
public final class LocalFiles {
    private static final Logger LOG = Logger.getLogger(LocalFiles.class.getName());
    private static final int TAIL_BYTES = 1 << 14;

    private static final String OUT_OF_MEMORY = "Terminating due to java.lang.OutOfMemoryError";

    private LocalFiles() {}

    /** Records how the job ended, for whoever does not hear it from the driver. The first account holds. */
    public static void recordOutcome(JobFolder folder, Outcome outcome) {
        try {
            if (!Files.exists(folder.outcome())) {
                JobFolder.write(folder.outcome(), Json.write(Outcome.of(outcome.kind(), outcome.message())));
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not write " + folder.outcome(), e);
        }
    }

    public static Optional<Outcome> outcome(JobFolder folder) throws IOException {
        return Files.exists(folder.outcome())
                ? Optional.of(Json.parse(Files.readAllBytes(folder.outcome()), Outcome.class))
                : Optional.empty();
    }

    /** Returns the end that the client recorded, unless it was a failure. A full disk may leave no other account. */
    public static Optional<Outcome> recordedEnd(JobFolder folder) {
        return switch (EventLog.finalState(folder).orElse(LoggedEvent.State.FAILED)) {
            case SUCCEEDED -> Optional.of(Outcome.of(Outcome.Kind.SUCCEEDED, ""));
            case KILLED -> Optional.of(Outcome.of(Outcome.Kind.KILLED, "The job was killed."));
            case FAILED -> Optional.empty();
        };
    }

    /** Returns the state of a driver that is alive. */
    public static DriverState announced(JobFolder folder) throws IOException {
        return folder.driverAddress()
                .<DriverState>map(driver -> new DriverState.Running(driver.clientPort(), URI.create(driver.page())))
                .orElseGet(DriverState.Starting::new);
    }

    /** Deletes a folder of temporary files, and follows no link. What cannot be deleted costs only space. */
    public static void delete(Path folder) {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.log(Level.WARNING, "Could not delete " + folder, e);
        }
    }

    /** Tells a user why a driver is gone, from its log and, if known, its exit status. */
    public static String describeDeath(Path log, OptionalInt status) {
        String exit = status.isEmpty() ? "it is gone" : "it " + CrashLog.exit(status.getAsInt());
        String cause = ranOutOfMemory(log) ? "it ran out of memory" : cause(log).orElse(exit);
        return "The job's driver died: " + cause + "\nIts log is " + log;
    }

    static boolean ranOutOfMemory(Path log) {
        return tail(log).anyMatch(line -> line.startsWith(OUT_OF_MEMORY));
    }

    /** Returns the line of a dead JVM's log that says why it could not start or go on, if any does. */
    static Optional<String> cause(Path log) {
        return CrashLog.cause(tail(log).toList());
    }

    /** Returns the last lines of a log. */
    public static Stream<String> tail(Path log) {
        try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
            byte[] bytes = new byte[(int) Math.min(TAIL_BYTES, file.length())];
            file.seek(file.length() - bytes.length);
            file.readFully(bytes);
            return new String(bytes, StandardCharsets.UTF_8).lines();
        } catch (IOException e) {
            LOG.log(Level.FINE, "Could not read " + log, e);
            return Stream.empty();
        }
    }
}
