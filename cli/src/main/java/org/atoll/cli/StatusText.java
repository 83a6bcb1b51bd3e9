package org.atoll.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.TaskStatus;
import org.atoll.driver.internal.monitoring.status.Timeline;
import org.atoll.tasks.Reporter;
import org.jspecify.annotations.Nullable;

/** A status for a terminal: what matters first, then a row a task, failed attempts and counters. */
public final class StatusText {
    private static final int MAX_NAMES = 3;

    private StatusText() {}

    public static String of(JobStatus status, Path report) {
        return Stream.of(
                        heading(status, report),
                        status.message(),
                        status.reported().warnings().stream()
                                .map(text -> "Warning: " + Terminal.safe(text))
                                .collect(Collectors.joining("\n")),
                        status.reported().moreWarnings() ? "There are more warnings; 'atoll logs' shows all." : "",
                        status.findings().stream().map(Terminal::safe).collect(Collectors.joining("\n")),
                        tasks(status),
                        failures(status),
                        counters(status))
                .filter(section -> !section.isBlank())
                .collect(Collectors.joining("\n\n"));
    }

    private static String heading(JobStatus status, Path report) {
        List<String> facts = new ArrayList<>();
        facts.add(status.state()
                + (status.state().isFinal() ? " after " : " for ")
                + duration(status.time() - status.startTime()));
        if (status.progress() > 0) {
            facts.add(percent(status.progress()) + " done");
        }
        String stage = status.reported().labels().get(Reporter.STAGE);
        if (stage != null && !status.state().isFinal()) {
            facts.add(Terminal.safe(stage.split(": ", 2)[0].toLowerCase(Locale.ROOT)));
        }
        if (status.iteration() != null) {
            long most = status.reported().iterations();
            facts.add("iteration " + status.iteration() + (most > 0 ? " of " + most : ""));
        }
        if (status.objective() != null) {
            facts.add(String.format(
                    Locale.ROOT,
                    "%s %.9g",
                    Terminal.safe(status.reported().label(Timeline.OBJECTIVE).toLowerCase(Locale.ROOT)),
                    status.objective()));
        }
        status.reported()
                .series()
                .forEach((name, value) -> facts.add(String.format(Locale.ROOT, "%s %.4g", Terminal.safe(name), value)));
        if (status.view() > 0) {
            facts.add("view " + status.view());
        }
        if (status.pendingEvaluators() > 0) {
            facts.add("evaluators not yet granted: " + status.pendingEvaluators());
        }
        String heading = "Job " + status.job() + ": " + String.join(", ", facts);
        if (status.page() != null) {
            return heading + "\nPage: " + status.page();
        }
        return Files.exists(report) ? heading + "\nReport: " + report : heading;
    }

    private static String tasks(JobStatus status) {
        TextTable table = new TextTable(
                "TASK",
                "STATE",
                "ATTEMPT",
                "HOST",
                "PID",
                "DONE",
                "ITERATION",
                "COMPUTING",
                "SENT",
                "RECEIVED",
                "HEAP",
                "SHARDS",
                "WAITING");
        for (TaskStatus task : status.tasks()) {
            long runningMillis = task.computingMillis() + task.waitingMillis();
            table.add(
                    task.task(),
                    task.state() + (task.silent() ? ", silent" : "") + (task.slow() ? ", slow" : ""),
                    Integer.toString(task.attempt()),
                    task.latest().host(),
                    task.latest().pid() == 0 ? "" : Long.toString(task.latest().pid()),
                    task.progress() == 0 ? "" : percent(task.progress()),
                    Objects.toString(task.iteration(), ""),
                    runningMillis == 0 ? "" : percent((double) task.computingMillis() / runningMillis),
                    bytes(task.bytesSent()),
                    bytes(task.bytesReceived()),
                    bytes(task.heapUsedBytes()),
                    task.shards().isEmpty()
                            ? ""
                            : Integer.toString(task.shards().size()),
                    waiting(task.waiting()));
        }
        return table.toString();
    }

    private static String waiting(TaskStatus.@Nullable Waiting waiting) {
        if (waiting == null) {
            return "";
        }
        List<String> tasks = waiting.heldUpBy().isEmpty() ? waiting.awaited() : waiting.heldUpBy();
        String names = String.join(", ", tasks.subList(0, Math.min(tasks.size(), MAX_NAMES)))
                + (tasks.size() > MAX_NAMES ? " and " + (tasks.size() - MAX_NAMES) + " more" : "");
        return (tasks.isEmpty() ? "" : "for " + names + ", ") + duration(waiting.millis()) + " in "
                + waiting.operation();
    }

    private static String failures(JobStatus status) {
        TextTable table = new TextTable("FAILED", "ATTEMPT", "REASON");
        for (TaskStatus task : status.tasks()) {
            for (TaskStatus.Attempt attempt : task.attempts()) {
                if (attempt.state() == TaskStatus.State.FAILED) {
                    table.add(
                            task.task(),
                            Integer.toString(attempt.attempt()),
                            LoggedEvent.TaskFailed.headline(attempt.reason()));
                }
            }
        }
        return table.toString();
    }

    private static String counters(JobStatus status) {
        TextTable table = new TextTable("COUNTER", "TOTAL");
        status.counters().forEach((name, total) -> table.add(name, total.toString()));
        return table.toString();
    }

    private static String percent(double fraction) {
        return Math.round(100 * fraction) + "%";
    }

    private static String bytes(long count) {
        if (count < 1024) {
            return count == 0 ? "" : count + " B";
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(count)) / 10;
        return String.format(Locale.ROOT, "%.1f %ciB", count / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
    }

    static String duration(long millis) {
        long seconds = millis / 1000;
        if (seconds < 1) {
            return Math.max(0, millis) + " ms";
        }
        if (seconds < 60) {
            return String.format(Locale.ROOT, "%.1f s", millis / 1e3);
        }
        return seconds < 3600
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
    }
}
