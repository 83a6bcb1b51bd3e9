package org.atoll.driver.internal.monitoring.analysis;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.atoll.core.internal.membership.Snapshot;
import org.atoll.core.internal.membership.Snapshot.AttemptState;
import org.atoll.core.internal.protocol.MemberSummary;
import org.atoll.core.internal.protocol.Report;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.TaskStatus;
import org.atoll.driver.internal.monitoring.status.Timeline;
import org.atoll.tasks.JobInfo;
import org.jspecify.annotations.Nullable;

/** Turns one snapshot into a {@link JobStatus}. */
final class StatusBuilder {
    private final Snapshot snapshot;
    private final Map<String, StragglerDetector.Slowness> slow;
    private final Map<String, LatestAttempt> latest;
    private final Set<String> members;
    private final WaitGraph waits;
    private final Totals totals;

    StatusBuilder(Snapshot snapshot, StragglerDetector stragglers, Totals totals) {
        this.totals = totals;
        this.snapshot = snapshot;
        latest = LatestAttempt.of(snapshot);
        members = snapshot.members().stream().map(MemberSummary::task).collect(Collectors.toSet());
        waits = new WaitGraph(latest);
        slow = stragglers.observe(snapshot, latest, waits);
    }

    JobStatus status(String job, @Nullable String page, long startTime, Timeline timeline) {
        LoggedEvent.Iteration last = timeline.last();
        List<TaskStatus> tasks = snapshot.tasks().stream().map(this::task).toList();
        Map<String, Long> counters = new TreeMap<>();
        tasks.forEach(task -> task.counters().forEach((name, value) -> counters.merge(name, value, Long::sum)));
        return new JobStatus(
                JobStatus.VERSION,
                job,
                snapshot.formed() ? JobStatus.State.RUNNING : JobStatus.State.STARTING,
                "",
                false,
                startTime,
                snapshot.time(),
                page,
                progress(tasks),
                last == null ? leadingIteration(tasks) : Long.valueOf(last.iteration()),
                last == null ? null : last.objective(),
                snapshot.generation(),
                snapshot.workers(),
                snapshot.pendingEvaluators(),
                Findings.of(snapshot.waitingFor(), tasks, slow),
                counters,
                snapshot.groups().stream()
                        .map(g -> new JobStatus.GroupStatus(g.name(), g.view(), g.members(), g.parents()))
                        .toList(),
                tasks,
                timeline.reported());
    }

    /** The master's progress or, without one, the mean over the members. */
    private double progress(List<TaskStatus> tasks) {
        Set<String> counted = latest.containsKey(JobInfo.MASTER) ? Set.of(JobInfo.MASTER) : members;
        return tasks.stream()
                .filter(task -> counted.contains(task.task()))
                .mapToDouble(TaskStatus::progress)
                .average()
                .orElse(0);
    }

    private static @Nullable Long leadingIteration(List<TaskStatus> tasks) {
        return tasks.stream()
                .map(TaskStatus::iteration)
                .filter(Objects::nonNull)
                .max(Long::compare)
                .orElse(null);
    }

    private TaskStatus task(Snapshot.TaskState state) {
        LatestAttempt task = Objects.requireNonNull(latest.get(state.task()));
        Report report = task.report();
        Totals.Values total = totals.observe(task);
        Map<String, Long> clocks = new TreeMap<>();
        report.groups().forEach(group -> clocks.put(group.group(), group.finished()));
        return new TaskStatus(
                task.task(),
                state(task.attempt()),
                task.attempt().attempt(),
                task.attempt().phase() == Snapshot.Phase.RETURNED ? 1 : report.progress(),
                report.iteration() < 0 ? null : report.iteration(),
                slow.containsKey(task.task()),
                task.isSilent(),
                waits.waitOf(task.task()),
                task.silentMillis(),
                TimeUnit.NANOSECONDS.toMillis(total.computingNanos()),
                TimeUnit.NANOSECONDS.toMillis(total.waitingNanos()),
                total.bytesSent(),
                total.bytesReceived(),
                report.heapUsedBytes(),
                report.heapMaxBytes(),
                // One that has left still names those that it had.
                members.contains(task.task()) ? task.attempt().shards() : List.of(),
                clocks,
                new TreeMap<>(report.counters()),
                state.attempts().stream().map(StatusBuilder::attempt).toList());
    }

    private static TaskStatus.Attempt attempt(AttemptState a) {
        return new TaskStatus.Attempt(a.attempt(), state(a), a.host(), a.pid(), a.startTime(), a.reason(), a.log());
    }

    /** Spelled out, so that a change to the membership's phases cannot change the published format unnoticed. */
    private static TaskStatus.State state(AttemptState attempt) {
        return switch (attempt.phase()) {
            case STARTING -> TaskStatus.State.STARTING;
            case JOINING -> TaskStatus.State.JOINING;
            case RUNNING -> TaskStatus.State.RUNNING;
            case RETURNED -> TaskStatus.State.RETURNED;
            case FAILED -> TaskStatus.State.FAILED;
            case STOPPED -> TaskStatus.State.STOPPED;
        };
    }
}
