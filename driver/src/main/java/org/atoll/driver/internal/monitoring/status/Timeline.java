package org.atoll.driver.internal.monitoring.status;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.tasks.Reporter;
import org.jspecify.annotations.Nullable;

/**
 * What a job's events add up to, in bounded memory: its curves, stages, warnings, failures and resizes. Safe for many
 * threads.
 */
public final class Timeline {
    /** The name of the curve of {@code iteration} events. */
    public static final String OBJECTIVE = "objective";

    static final int MAX_MARKS = 256;
    private static final int MAX_CURVES = 32;
    private static final int MAX_STAGES = 1024;

    /**
     * Something to mark on the curves.
     *
     * @param iteration the last one before it; null if there was none
     */
    public record Mark(@Nullable Long iteration, LoggedEvent event) {}

    /** A part of the job that a task has named, and its first iteration. */
    public record Stage(long iteration, String name) {}

    private final NavigableMap<Long, String> stages = new TreeMap<>();
    private final Map<String, Curve> curves = new LinkedHashMap<>();
    private final Deque<Mark> marks = new ArrayDeque<>();
    private final Warnings warnings = new Warnings();
    private LoggedEvent.Described described = new LoggedEvent.Described(0, 0, Map.of(), Map.of());
    private LoggedEvent.@Nullable Iteration last;
    private @Nullable Long lastIteration;
    private boolean driverSeen;

    public synchronized void add(LoggedEvent event) {
        if (event instanceof LoggedEvent.Iteration it) {
            last = it;
            plot(OBJECTIVE, new Curve.Point(it.iteration(), it.objective(), it.time()));
        } else if (event instanceof LoggedEvent.Series it) {
            it.values().forEach((name, value) -> plot(name, new Curve.Point(it.iteration(), value, it.time())));
        } else if (event instanceof LoggedEvent.Described it) {
            described = it;
        } else if (event instanceof LoggedEvent.Warning it) {
            warnings.add(it.message());
        } else if (event instanceof LoggedEvent.TaskFailed || event instanceof LoggedEvent.Scaled) {
            mark(event);
        } else if (event instanceof LoggedEvent.DriverRunning) {
            if (driverSeen) {
                mark(event);
            }
            driverSeen = true;
        }
    }

    /** Adds warnings whose events are recorded elsewhere. */
    public synchronized void addWarnings(List<String> messages) {
        messages.forEach(warnings::add);
    }

    public synchronized LoggedEvent.@Nullable Iteration last() {
        return last;
    }

    /** Returns the curves by name, in the order of their first points. */
    public synchronized Map<String, Curve.Drawn> curves() {
        Map<String, Curve.Drawn> drawn = new LinkedHashMap<>();
        curves.forEach((name, curve) -> drawn.put(name, curve.draw()));
        return drawn;
    }

    /** Returns the latest marks, oldest first. */
    public synchronized List<Mark> marks() {
        return List.copyOf(marks);
    }

    /** Returns the latest stages in order, less those that a restart has undone. */
    public synchronized List<Stage> stages() {
        return stages.entrySet().stream()
                .map(stage -> new Stage(stage.getKey(), stage.getValue()))
                .toList();
    }

    public synchronized JobStatus.Reported reported() {
        Map<String, Double> latest = new LinkedHashMap<>();
        curves.forEach((name, curve) -> latest.put(name, curve.last().value()));
        latest.remove(OBJECTIVE);
        Map<String, Double> targets = new TreeMap<>(described.targets());
        targets.values().removeIf(value -> !Double.isFinite(value));
        return new JobStatus.Reported(
                described.iterations(),
                latest,
                targets,
                described.labels(),
                warnings.messages(),
                warnings.isIncomplete());
    }

    /** Returns a status with this timeline's warnings too. Its driver may not have heard of them all. */
    public synchronized JobStatus addWarningsTo(JobStatus status) {
        JobStatus.Reported given = status.reported();
        Warnings all = new Warnings();
        given.warnings().forEach(all::add);
        warnings.messages().forEach(all::add);
        return status.with(new JobStatus.Reported(
                given.iterations(),
                given.series(),
                given.targets(),
                given.labels(),
                all.messages(),
                given.moreWarnings() || warnings.isIncomplete() || all.isIncomplete()));
    }

    private void plot(String name, Curve.Point point) {
        lastIteration = point.iteration();
        enterStage(point.iteration());
        Curve curve = curves.get(name);
        if (curve != null) {
            curve.add(point);
        } else if (curves.size() < MAX_CURVES) {
            curves.put(name, new Curve(point));
        }
    }

    private void enterStage(long iteration) {
        String name = described.labels().get(Reporter.STAGE);
        if (name == null) {
            return;
        }
        stages.tailMap(iteration, false).clear();
        if (stages.isEmpty() || !stages.lastEntry().getValue().equals(name)) {
            stages.put(iteration, name);
        }
        if (stages.size() > MAX_STAGES) {
            stages.pollFirstEntry();
        }
    }

    private void mark(LoggedEvent event) {
        if (marks.size() == MAX_MARKS) {
            marks.removeFirst();
        }
        marks.add(new Mark(lastIteration, event));
    }
}
