package org.atoll.driver;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;

/** Something that happened in a job. As JSON, each is a line of {@code events.jsonl}. Later releases may add kinds. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "event")
@JsonSubTypes({
    @JsonSubTypes.Type(value = JobEvent.DriverRunning.class, name = "driver_running"),
    @JsonSubTypes.Type(value = JobEvent.TaskRunning.class, name = "task_running"),
    @JsonSubTypes.Type(value = JobEvent.TaskFailed.class, name = "task_failed"),
    @JsonSubTypes.Type(value = JobEvent.ViewChanged.class, name = "view"),
    @JsonSubTypes.Type(value = JobEvent.Iteration.class, name = "iteration"),
    @JsonSubTypes.Type(value = JobEvent.Series.class, name = "series"),
    @JsonSubTypes.Type(value = JobEvent.Described.class, name = "described"),
    @JsonSubTypes.Type(value = JobEvent.Warning.class, name = "warning"),
    @JsonSubTypes.Type(value = JobEvent.Scaled.class, name = "scaled"),
    @JsonSubTypes.Type(value = JobEvent.Output.class, name = "output"),
    @JsonSubTypes.Type(value = JobEvent.JobFinished.class, name = "job_finished")
})
public interface JobEvent {
    /** Returns when it happened, in epoch milliseconds. */
    long time();

    /** The driver, or a new attempt of it, has started. */
    record DriverRunning(long time, long pid, String host) implements JobEvent {}

    /** An attempt of a task has started. */
    record TaskRunning(long time, String task, int attempt, long pid, String host) implements JobEvent {}

    /** An attempt has thrown, died or been evicted; {@code badInput} is true if it ended the job for bad input. */
    record TaskFailed(
            long time,
            String task,
            int attempt,
            String reason,
            @JsonProperty("bad_input") boolean badInput) implements JobEvent {}

    /** The job's members have changed; they are task ids, in rank order. */
    record ViewChanged(long time, int view, List<String> members) implements JobEvent {}

    /** A task has reported an iteration. Numbers may repeat after a restart. */
    record Iteration(long time, long iteration, double objective) implements JobEvent {}

    /** A task has reported the values of named series. */
    record Series(long time, long iteration, Map<String, Double> values) implements JobEvent {}

    /** A task has said how the job is to be presented, through {@code Reporter.describe}. */
    record Described(long time, long iterations, Map<String, Double> targets, Map<String, String> labels)
            implements JobEvent {}

    /** A warning. In place of a task's id, {@code task} may be {@code driver} or {@code client}. */
    record Warning(long time, String task, String message) implements JobEvent {}

    /** The job was asked to run on another number of workers. */
    record Scaled(long time, int workers) implements JobEvent {}

    /** A task has printed a line for the user; {@code error} is true for standard error. */
    record Output(long time, String task, boolean error, String line) implements JobEvent {}

    /** The job has ended. */
    record JobFinished(long time, State state) implements JobEvent {}

    /** How a job ended. */
    enum State {
        @JsonProperty("succeeded")
        SUCCEEDED,
        @JsonProperty("failed")
        FAILED,
        @JsonProperty("killed")
        KILLED
    }
}
