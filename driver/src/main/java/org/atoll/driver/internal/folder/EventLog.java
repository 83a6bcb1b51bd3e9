package org.atoll.driver.internal.folder;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.events.LoggedEvent;

/**
 * Appends to {@code events.jsonl}, which holds whole lines only. Neither its cap nor a full disk ends a job or keeps
 * its end from being recorded. It uses a plain file, which an interrupt cannot close.
 */
public final class EventLog implements Closeable {
    private static final long MAX_BYTES = 256L << 20;
    /** Takes the place of a task's id in a client's own warnings. */
    private static final String CLIENT = "client";

    /** More than the line of a job's end. */
    private static final int TAIL_BYTES = 100;

    private static final int SCAN_BYTES = 1 << 13;

    private final Path path;
    private final RandomAccessFile file;
    private final long maxBytes;
    /** Always the end of a whole line, even after a failed write. */
    private long end;

    private boolean capped;
    private boolean failed;

    public EventLog(JobFolder folder) throws IOException {
        this(folder.events(), new RandomAccessFile(folder.events().toFile(), "rw"), MAX_BYTES);
    }

    EventLog(Path path, RandomAccessFile file, long maxBytes) throws IOException {
        this.path = path;
        this.file = file;
        this.maxBytes = maxBytes;
        // A client that was killed may have left half a line.
        end = lineStart(file.length());
    }

    /** Tells whether the last event is the job's end. */
    public static boolean isFinished(JobFolder folder) {
        return finalState(folder).isPresent();
    }

    /** Returns how the job ended, if that is the last event. */
    public static Optional<LoggedEvent.State> finalState(JobFolder folder) {
        return recordedEnd(folder.events()).map(LoggedEvent.JobFinished::state);
    }

    private static Optional<LoggedEvent.JobFinished> recordedEnd(Path events) {
        try (RandomAccessFile file = new RandomAccessFile(events.toFile(), "r")) {
            byte[] tail = new byte[(int) Math.min(TAIL_BYTES, file.length())];
            file.seek(file.length() - tail.length);
            file.readFully(tail);
            String text = new String(tail, StandardCharsets.UTF_8).strip();
            LoggedEvent last = Json.parse(text.substring(text.lastIndexOf('\n') + 1), LoggedEvent.class);
            return last instanceof LoggedEvent.JobFinished finished ? Optional.of(finished) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Gives the events so far, less a line that is still being written and the kinds that a later release added. */
    public static void forEach(JobFolder folder, Consumer<LoggedEvent> action) throws IOException {
        new GrowingFile(folder.events()).read(line -> parse(line).ifPresent(action));
    }

    public static Optional<LoggedEvent> parse(String line) {
        try {
            return Optional.of(Json.parse(line, LoggedEvent.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Tells whether a log of this length takes an event. */
    public static boolean hasRoom(long length, LoggedEvent event) {
        return hasRoom(length, event, MAX_BYTES);
    }

    private static boolean hasRoom(long length, LoggedEvent event, long maxBytes) {
        boolean frequent = event instanceof LoggedEvent.Output
                || event instanceof LoggedEvent.Iteration
                || event instanceof LoggedEvent.Series;
        return length < (frequent ? maxBytes : maxBytes + maxBytes / 16);
    }

    /** Returns a warning of the client's own. */
    public static LoggedEvent.Warning warning(String text) {
        return new LoggedEvent.Warning(System.currentTimeMillis(), CLIENT, text);
    }

    /** Tells whether a client made the event, and no driver. The folders of earlier releases have such output. */
    private static boolean isClients(LoggedEvent event) {
        return (event instanceof LoggedEvent.Warning warning && warning.task().equals(CLIENT))
                || (event instanceof LoggedEvent.Output output && output.task().equals(CLIENT));
    }

    /**
     * Records an event if there is room. Output and iterations stop at the cap; the rarer events, which tell what
     * happened to the tasks, have a sixteenth more.
     *
     * @return a warning for the user, the first time that the cap or the disk costs an event
     */
    public Optional<LoggedEvent.Warning> append(LoggedEvent event) {
        try {
            if (hasRoom(end, event, maxBytes)) {
                write(event);
            } else if (!capped) {
                capped = true;
                LoggedEvent.Warning warning = warning(path + " has reached " + (maxBytes >> 20)
                        + " MiB. Further output and iterations are not recorded in it.");
                write(warning);
                return Optional.of(warning);
            }
        } catch (IOException e) {
            if (!failed) {
                failed = true;
                return Optional.of(warning("cannot write " + path + ": " + e.getMessage()
                        + ". Events will be missing from it; free space on its disk."));
            }
        }
        return Optional.empty();
    }

    /**
     * Returns what appends a driver's events, and skips those that a client recorded before it died. It ignores the
     * job's end, which is for {@link #finish}.
     */
    public Consumer<LoggedEvent> resume() throws IOException {
        long[] lastTime = {Long.MIN_VALUE};
        List<LoggedEvent> atLastTime = new ArrayList<>();
        file.setLength(end);
        try (Stream<String> lines = Files.lines(path)) {
            lines.map(line -> Json.read(line, LoggedEvent.class))
                    .filter(event -> !isClients(event))
                    .forEach(event -> {
                        if (event.time() != lastTime[0]) {
                            atLastTime.clear();
                        }
                        lastTime[0] = event.time();
                        atLastTime.add(event);
                    });
        }
        return event -> {
            if (event.time() >= lastTime[0]
                    && !atLastTime.remove(event)
                    && !(event instanceof LoggedEvent.JobFinished)) {
                append(event);
            }
        };
    }

    /** Records the job's end. On a full disk it takes the place of the last events, since commands rely on it. */
    public void finish(LoggedEvent.JobFinished event) throws IOException {
        try {
            write(event);
        } catch (IOException full) {
            end = lineStart(Math.max(0, end - TAIL_BYTES));
            write(event);
        }
        file.setLength(end);
    }

    /** Records a warning of a client that has left the job. The job's end stays the last event. */
    public void appendLate(String text) throws IOException {
        Optional<LoggedEvent.JobFinished> finished = recordedEnd(path);
        if (finished.isEmpty()) {
            append(warning(text));
            return;
        }
        end = lineStart(end - 1);
        append(new LoggedEvent.Warning(finished.get().time(), CLIENT, text));
        finish(finished.get());
    }

    /** Gives the job another end, in the place of the one that is recorded. */
    public void replaceEnd(LoggedEvent.State state) throws IOException {
        if (recordedEnd(path).isPresent()) {
            end = lineStart(end - 1);
        }
        finish(new LoggedEvent.JobFinished(System.currentTimeMillis(), state));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void write(LoggedEvent event) throws IOException {
        byte[] line = (Json.write(event) + "\n").getBytes(StandardCharsets.UTF_8);
        try {
            file.seek(end);
            file.write(line);
        } catch (IOException e) {
            file.setLength(end);
            throw e;
        }
        end += line.length;
    }

    /** Returns the last offset, up to the given one, at which a line starts. */
    private long lineStart(long limit) throws IOException {
        byte[] block = new byte[SCAN_BYTES];
        for (long to = limit; to > 0; to -= SCAN_BYTES) {
            long from = Math.max(0, to - SCAN_BYTES);
            file.seek(from);
            file.readFully(block, 0, (int) (to - from));
            for (int length = (int) (to - from); length > 0; length--) {
                if (block[length - 1] == '\n') {
                    return from + length;
                }
            }
        }
        return 0;
    }
}
