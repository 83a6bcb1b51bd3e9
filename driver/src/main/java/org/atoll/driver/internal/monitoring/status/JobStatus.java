package org.atoll.driver.internal.monitoring.status;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.atoll.core.internal.membership.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A job's status. As JSON this is {@code status.json} and the output of {@code atoll status --json}, so a field may
 * be added, but never removed, renamed or given another meaning. docs/monitoring.md describes each.
 *
 * @param badInput whether bad input ended the job, in which case the message may quote it
 * @param findings what holds the job up, a sentence each
 */
@JsonNaming(SnakeCaseStrategy.class)
public record JobStatus(
        int version,
        String job,
        State state,
        String message,
        boolean badInput,
        long startTime,
        long time,
        @Nullable String page,
        double progress,
        @Nullable Long iteration,
        @Nullable Double objective,
        int view,
        int workers,
        int pendingEvaluators,
        List<String> findings,
        Map<String, Long> counters,
        List<GroupStatus> groups,
        List<TaskStatus> tasks,
        Reported reported) {
    public static final int VERSION = 1;

    /** A file of an earlier release has no {@code reported}. */
    public JobStatus {
        reported = Objects.requireNonNullElse(reported, Reported.NOTHING);
    }

    /**
     * What the tasks have told their {@code Reporter}, beside the objective.
     *
     * @param iterations the most that the job will make; 0 if that is not known
     * @param series the latest value of each, which may be NaN or infinite
     * @param warnings those of the driver and the client too
     * @param moreWarnings whether the events have warnings for which there was no room here
     */
    @JsonNaming(SnakeCaseStrategy.class)
    public record Reported(
            long iterations,
            Map<String, Double> series,
            Map<String, Double> targets,
            Map<String, String> labels,
            List<String> warnings,
            boolean moreWarnings) {
        static final Reported NOTHING = new Reported(0, Map.of(), Map.of(), Map.of(), List.of(), false);

        public String label(String name) {
            return labels.getOrDefault(name, name);
        }
    }

    /** The life of a job. */
    public enum State {
        STARTING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        KILLED;

        public boolean isFinal() {
            return this != STARTING && this != RUNNING;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A group's members in rank order.
     *
     * @param parents each member's parent in the tree of rank 0, as a rank; -1 for the root
     */
    public record GroupStatus(String name, int view, List<String> members, List<Integer> parents) {}

    /** Returns the status of a job that no driver has spoken for. */
    public static JobStatus unstarted(String job, long startTime) {
        return new JobStatus(
                VERSION,
                job,
                State.STARTING,
                "",
                false,
                startTime,
                System.currentTimeMillis(),
                null,
                0,
                null,
                null,
                0,
                0,
                0,
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                Reported.NOTHING);
    }

    /** Returns this status with the reason why there is no newer one, in place of findings that may no longer hold. */
    public JobStatus outdated(String why) {
        return with(List.of(why), reported);
    }

    JobStatus with(Reported newer) {
        return with(findings, newer);
    }

    private JobStatus with(List<String> newFindings, Reported newReported) {
        return new JobStatus(
                version,
                job,
                state,
                message,
                badInput,
                startTime,
                time,
                page,
                progress,
                iteration,
                objective,
                view,
                workers,
                pendingEvaluators,
                newFindings,
                counters,
                groups,
                tasks,
                newReported);
    }

    /** Returns this status as the job's last. */
    public JobStatus ended(Outcome outcome) {
        State last = switch (outcome.kind()) {
            case SUCCEEDED -> State.SUCCEEDED;
            case FAILED, BAD_INPUT -> State.FAILED;
            case KILLED -> State.KILLED;
        };
        return new JobStatus(
                version,
                job,
                last,
                outcome.message(),
                outcome.kind() == Outcome.Kind.BAD_INPUT,
                startTime,
                time,
                null,
                last == State.SUCCEEDED ? 1 : progress,
                iteration,
                objective,
                view,
                workers,
                0,
                List.of(),
                counters,
                groups,
                tasks.stream().map(TaskStatus::ended).toList(),
                reported);
    }
}
