package org.atoll.driver.internal.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.GrowingFile;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.TaskStatus;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/** Gives a job's logs as lines, each stretch under a heading that says whose it is. For one thread. */
final class LogReader {
    private static final String DRIVER = "driver";
    private static final Duration FOLLOW_INTERVAL = Duration.ofMillis(500);

    private final AttachedJob job;
    private final JobFolder folder;
    private final @Nullable String task;
    private final Consumer<String> out;
    private final Map<Path, GrowingFile> files = new HashMap<>();
    private final Set<String> failures = new HashSet<>();
    private @Nullable Path lastShown;

    LogReader(AttachedJob job, @Nullable String task, Consumer<String> out) {
        this.job = job;
        this.folder = job.folder();
        this.task = task;
        this.out = out;
    }

    /** {@code tail} limits only what is there already. */
    void read(int tail, boolean follow) throws IOException, InterruptedException {
        if (tail < 0) {
            throw new BadInputException("--tail must be 0 or more, not " + tail + ".");
        }
        for (int most = tail; ; most = Integer.MAX_VALUE) {
            JobStatus status = job.status();
            boolean last = !follow || status.state().isFinal();
            if (last || status.state() != JobStatus.State.STARTING) {
                requireTask(status.tasks());
            }
            job.fetchLogs();
            for (Map.Entry<Path, List<String>> log : logs(status.tasks()).entrySet()) {
                show(log.getKey(), String.join("; ", log.getValue()), most, last);
            }
            show(folder.events(), "output", most, last);
            showFailures(status.tasks());
            if (last) {
                return;
            }
            Thread.sleep(FOLLOW_INTERVAL.toMillis());
        }
    }

    /** A process that is killed cannot say so in its own log. */
    private void showFailures(List<TaskStatus> tasks) {
        for (TaskStatus each : tasks) {
            for (TaskStatus.Attempt attempt : each.attempts()) {
                String line = "==> " + each.task() + " failed in attempt " + attempt.attempt() + ": "
                        + LoggedEvent.TaskFailed.headline(attempt.reason());
                if (isWanted(each.task())
                        && attempt.state() == TaskStatus.State.FAILED
                        && !attempt.reason().isEmpty()
                        && failures.add(line)) {
                    lastShown = null;
                    out.accept(line);
                }
            }
        }
    }

    private void requireTask(List<TaskStatus> tasks) {
        List<String> names = Stream.concat(Stream.of(DRIVER), tasks.stream().map(TaskStatus::task))
                .toList();
        if (task != null && !names.contains(task)) {
            throw new BadInputException(
                    "The job has no task '" + task + "'. It has: " + String.join(", ", names) + ".");
        }
    }

    private void show(Path path, String writers, int most, boolean last) throws IOException {
        boolean events = path.equals(folder.events());
        String remark = !Files.exists(path) ? ", missing" : path.toFile().length() == 0 ? ", empty" : "";
        Runnable heading = () -> {
            if (!path.equals(lastShown)) {
                lastShown = path;
                out.accept("==> " + writers + " (" + path.getFileName() + remark + ") <==");
            }
        };
        if (!events && !files.containsKey(path)) {
            heading.run();
        }
        Consumer<String> print = line -> {
            heading.run();
            out.accept(line);
        };
        Deque<String> tail = new ArrayDeque<>();
        Consumer<String> take = most == Integer.MAX_VALUE
                ? print
                : line -> {
                    tail.add(line);
                    if (tail.size() > most) {
                        tail.remove();
                    }
                };
        Consumer<String> lines = events ? line -> output(line).ifPresent(take) : take;
        GrowingFile file = files.computeIfAbsent(path, GrowingFile::new);
        file.read(lines);
        if (last) {
            file.finish(lines);
        }
        tail.forEach(print);
    }

    /** What tasks print for the user, as every program under {@code exec} does, is in the events and in no log. */
    private Optional<String> output(String line) {
        LoggedEvent event = EventLog.parse(line).orElse(null);
        if (event instanceof LoggedEvent.Output output && isWanted(output.task())) {
            return Optional.of(output.line());
        }
        return event instanceof LoggedEvent.Warning warning && isWanted(warning.task())
                ? Optional.of("warning: " + warning.message())
                : Optional.empty();
    }

    private boolean isWanted(String writer) {
        return task == null || task.equals(writer);
    }

    /** Returns each log that is asked for with those who wrote it: attempts share an evaluator, and so a log. */
    private Map<Path, List<String>> logs(List<TaskStatus> tasks) throws IOException {
        Map<Path, List<String>> logs = new LinkedHashMap<>();
        if (isWanted(DRIVER)) {
            logs.put(folder.driverLog(), List.of(DRIVER));
        }
        for (TaskStatus each : tasks) {
            for (TaskStatus.Attempt attempt : isWanted(each.task()) ? each.attempts() : List.<TaskStatus.Attempt>of()) {
                Path log = folder.logOf(attempt.log());
                String writer = each.task() + ", attempt " + attempt.attempt();

                logs.computeIfAbsent(log, file -> new ArrayList<>()).add(writer);
                if (JobFolder.jvmOutput(log).toFile().length() > 0) {
                    logs.putIfAbsent(JobFolder.jvmOutput(log), List.of("the JVM of " + each.task()));
                }
            }
        }
        if (task == null) {
            // The client's, and those of evaluators that never had a task or had one under an earlier driver.
            try (Stream<Path> others = Files.list(folder.logs())) {
                others.filter(file -> file.toFile().length() > 0)
                        .sorted()
                        .forEach(file -> logs.putIfAbsent(file, List.of("other")));
            }
        }
        return logs;
    }
}
