package org.atoll.driver.internal.events;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;
import org.atoll.core.internal.membership.Notification;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.protocol.ToDriver;

/**
 * A line of {@code events.jsonl}, as the driver and the client pass it on. The public {@code JobEvent} documents each
 * kind, and is read from the same JSON. This type exists because that one shares a package with {@code Job}, which
 * depends on all that handles events.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "event")
@JsonSubTypes({
    @JsonSubTypes.Type(value = LoggedEvent.DriverRunning.class, name = "driver_running"),
    @JsonSubTypes.Type(value = LoggedEvent.TaskRunning.class, name = "task_running"),
    @JsonSubTypes.Type(value = LoggedEvent.TaskFailed.class, name = "task_failed"),
    @JsonSubTypes.Type(value = LoggedEvent.ViewChanged.class, name = "view"),
    @JsonSubTypes.Type(value = LoggedEvent.Iteration.class, name = "iteration"),
    @JsonSubTypes.Type(value = LoggedEvent.Series.class, name = "series"),
    @JsonSubTypes.Type(value = LoggedEvent.Described.class, name = "described"),
    @JsonSubTypes.Type(value = LoggedEvent.Warning.class, name = "warning"),
    @JsonSubTypes.Type(value = LoggedEvent.Scaled.class, name = "scaled"),
    @JsonSubTypes.Type(value = LoggedEvent.Output.class, name = "output"),
    @JsonSubTypes.Type(value = LoggedEvent.JobFinished.class, name = "job_finished")
})
public sealed interface LoggedEvent {
    long time();

    /** The twin of {@code JobEvent.DriverRunning}. */
    record DriverRunning(long time, long pid, String host) implements LoggedEvent {}

    /** The twin of {@code JobEvent.TaskRunning}. */
    record TaskRunning(long time, String task, int attempt, long pid, String host) implements LoggedEvent {}

    /** The twin of {@code JobEvent.TaskFailed}. */
    record TaskFailed(
            long time,
            String task,
            int attempt,
            String reason,
            @JsonProperty("bad_input") boolean badInput) implements LoggedEvent {
        private static final int MAX_HEADLINE_CHARS = 400;

        /** Shortens a reason for a terminal. The whole of it stays in {@code events.jsonl}. */
        public static String headline(String reason) {
            String first = reason.lines().findFirst().orElse("");
            return first.length() > MAX_HEADLINE_CHARS ? first.substring(0, MAX_HEADLINE_CHARS) + "..." : first;
        }
    }

    /** The twin of {@code JobEvent.ViewChanged}. */
    record ViewChanged(long time, int view, List<String> members) implements LoggedEvent {}

    /** The twin of {@code JobEvent.Iteration}. */
    record Iteration(long time, long iteration, double objective) implements LoggedEvent {}

    /** The twin of {@code JobEvent.Series}. */
    record Series(long time, long iteration, Map<String, Double> values) implements LoggedEvent {}

    /** The twin of {@code JobEvent.Described}. */
    record Described(long time, long iterations, Map<String, Double> targets, Map<String, String> labels)
            implements LoggedEvent {}

    /** The twin of {@code JobEvent.Warning}. */
    record Warning(long time, String task, String message) implements LoggedEvent {}

    /** The twin of {@code JobEvent.Scaled}. */
    record Scaled(long time, int workers) implements LoggedEvent {}

    /** The twin of {@code JobEvent.Output}. */
    record Output(long time, String task, boolean error, String line) implements LoggedEvent {}

    /** The twin of {@code JobEvent.JobFinished}. */
    record JobFinished(long time, State state) implements LoggedEvent {}

    /** The twin of {@code JobEvent.State}. */
    enum State {
        @JsonProperty("succeeded")
        SUCCEEDED,
        @JsonProperty("failed")
        FAILED,
        @JsonProperty("killed")
        KILLED;

        public static State of(Outcome.Kind kind) {
            return switch (kind) {
                case SUCCEEDED -> SUCCEEDED;
                case KILLED -> KILLED;
                case FAILED, BAD_INPUT -> FAILED;
            };
        }
    }

    static LoggedEvent of(Notification notification) {
        if (notification instanceof Notification.TaskRunning it) {
            return new TaskRunning(it.time(), it.task(), it.attempt(), it.pid(), it.host());
        } else if (notification instanceof Notification.TaskFailed it) {
            return new TaskFailed(it.time(), it.task(), it.attempt(), it.reason(), it.badInput());
        } else if (notification instanceof Notification.MembersChanged it) {
            return new ViewChanged(it.time(), it.generation(), it.members());
        } else if (notification instanceof Notification.Reported it) {
            return reported(it.time(), it.task(), it.message());
        } else if (notification instanceof Notification.Scaled it) {
            return new Scaled(it.time(), it.workers());
        }
        Notification.JobFinished finished = (Notification.JobFinished) notification;
        return new JobFinished(finished.time(), State.of(finished.kind()));
    }

    private static LoggedEvent reported(long time, String task, ToDriver.Relayed message) {
        if (message instanceof ToDriver.Iteration it) {
            return new Iteration(time, it.iteration(), it.objective());
        } else if (message instanceof ToDriver.Series it) {
            return new Series(time, it.iteration(), it.values());
        } else if (message instanceof ToDriver.Described it) {
            return new Described(time, it.iterations(), it.targets(), it.labels());
        } else if (message instanceof ToDriver.Warning it) {
            return new Warning(time, task, it.message());
        }
        ToDriver.Output output = (ToDriver.Output) message;
        return new Output(time, task, output.error(), output.line());
    }
}
