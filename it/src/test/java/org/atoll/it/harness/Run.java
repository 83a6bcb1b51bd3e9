package org.atoll.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.atoll.driver.JobEvent;
import org.atoll.driver.internal.json.Databind;

/** A started command: its output, its job's events and its processes. A wait that fails shows all three. */
public final class Run implements AutoCloseable {
    static final String JOB_FOLDER = "job";

    private static final Duration START_TIME_ERROR = Duration.ofSeconds(2);

    private final List<String> command;
    private final Path files;
    private final Instant started = Instant.now();
    private final Process process;
    private final EventFile events;
    private final Set<ProcessHandle> descendants = ConcurrentHashMap.newKeySet();
    private volatile Duration limit = Duration.ofMinutes(3);

    Run(ProcessBuilder builder, Path files) {
        this.command = builder.command();
        this.files = files;
        events = new EventFile(jobFolder().resolve("events.jsonl"));
        try {
            process = builder.redirectOutput(files.resolve("stdout").toFile())
                    .redirectError(files.resolve("stderr").toFile())
                    .start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sets the time limit of each wait from now on; at first it is three minutes. */
    public Run within(Duration timeLimit) {
        limit = timeLimit;
        return this;
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public Path jobFolder() {
        return files.resolve(JOB_FOLDER);
    }

    /** Waits for the command to exit. */
    public Run await() {
        poll("the exit", () -> !process.isAlive());
        return this;
    }

    public int status() {
        return await().process.exitValue();
    }

    /** Waits for the command to exit, and asserts its status. */
    public Run exits(int expected) {
        assertThat(status()).as(() -> "the exit status of " + this).isEqualTo(expected);
        return this;
    }

    public Run succeeds() {
        return exits(0);
    }

    /** Returns the standard output so far. */
    public String out() {
        return read(files.resolve("stdout"));
    }

    /** Returns the standard error so far. */
    public String err() {
        return read(files.resolve("stderr"));
    }

    /** Returns the standard output, which must be one JSON value and nothing else. */
    public JsonNode json() {
        try {
            return Databind.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(out());
        } catch (IOException e) {
            throw new AssertionError("No JSON from " + this, e);
        }
    }

    /** Returns the events of one kind that {@code events.jsonl} holds so far. */
    public <E extends JobEvent> List<E> events(Class<E> kind) {
        return events.ofKind(kind);
    }

    /** Waits for the first event that matches, which may have passed already. */
    public <E extends JobEvent> E awaitEvent(Class<E> kind, Predicate<? super E> matches) {
        return awaitValue(
                "a matching " + kind.getSimpleName(),
                () -> events(kind).stream().filter(matches).findFirst());
    }

    public JobEvent.TaskRunning awaitTask(String task, int attempt) {
        return awaitEvent(JobEvent.TaskRunning.class, event -> event.task().equals(task) && event.attempt() == attempt);
    }

    /** Waits for something to come true, and fails at once if the command exits without it. */
    public Run awaitThat(String what, BooleanSupplier condition) {
        return awaitValue(what, () -> Optional.of(this).filter(run -> condition.getAsBoolean()));
    }

    /** Waits for a value, and fails at once if the command exits without it. */
    public <T> T awaitValue(String what, Supplier<Optional<T>> value) {
        poll(what, () -> !process.isAlive() || value.get().isPresent());
        return value.get().orElseThrow(() -> new AssertionError("Exited without " + what + ": " + this));
    }

    /** Sends a signal, such as {@code KILL} or {@code STOP}, to a task's latest attempt, and returns its pid. */
    public long signalTask(String task, String signal) {
        long pid = awaitValue(
                        task,
                        () -> events(JobEvent.TaskRunning.class).stream()
                                .filter(event -> event.task().equals(task))
                                .reduce((earlier, later) -> later))
                .pid();
        signal(pid, signal);
        return pid;
    }

    /** Sends a signal to the command itself, or to any process of its job. */
    public void signal(long pid, String signal) {
        noteProcesses();
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(pid)).start();
            poll("kill", () -> !kill.isAlive());
            assertThat(kill.exitValue()).as("kill -s %s %d", signal, pid).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the command, every descendant that was seen and every process in its events have ended. */
    public Run awaitNoProcess() {
        noteProcesses();
        poll(
                "the end of every process",
                () -> !process.isAlive() && descendants.stream().noneMatch(Run::isRunning));
        return this;
    }

    /** Tells whether a process runs. An orphan that has died and that nobody reaps has no command. */
    public static boolean isRunning(ProcessHandle handle) {
        return handle.isAlive() && handle.info().command().isPresent();
    }

    /** Kills whatever is left. */
    @Override
    public void close() {
        noteProcesses();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        within(Duration.ofSeconds(30)).awaitNoProcess();
    }

    private void noteProcesses() {
        events(JobEvent.DriverRunning.class).forEach(event -> note(event.pid(), event.time()));
        events(JobEvent.TaskRunning.class).forEach(event -> note(event.pid(), event.time()));
        if (process.isAlive()) {
            process.descendants().forEach(descendants::add);
        }
    }

    /**
     * The pid may have been given out again, or be one of another host. So it counts only for a JVM that started
     * between the command and the event.
     */
    private void note(long pid, long eventTime) {
        Instant earliest = started.minus(START_TIME_ERROR);
        Instant latest = Instant.ofEpochMilli(eventTime).plus(START_TIME_ERROR);
        ProcessHandle.of(pid)
                .filter(handle -> handle.info().command().orElse("").endsWith("/java"))
                .filter(handle -> handle.info()
                        .startInstant()
                        .filter(start -> start.isAfter(earliest) && start.isBefore(latest))
                        .isPresent())
                .ifPresent(handle -> {
                    descendants.add(handle);
                    handle.descendants().forEach(descendants::add);
                });
    }

    private void poll(String what, BooleanSupplier done) {
        long deadlineNanos = System.nanoTime() + limit.toNanos();
        try {
            while (!done.getAsBoolean()) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw new AssertionError("Waited " + limit.toSeconds() + " s for " + what + ": " + this);
                }
                Thread.sleep(25);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for " + what + ": " + this, e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String tail(String text) {
        return text.substring(Math.max(0, text.length() - 4000));
    }

    @Override
    public String toString() {
        return String.join(" ", command) + "\n--- stdout\n" + tail(out()) + "--- stderr\n" + tail(err())
                + "--- events\n" + tail(read(jobFolder().resolve("events.jsonl")));
    }
}
