package org.atoll.core.internal.membership;

import java.util.List;
import org.atoll.core.internal.protocol.ToDriver;

/** What the membership has to tell the user. Times are epoch milliseconds. */
public sealed interface Notification {
    /** An attempt has said hello. */
    record TaskRunning(long time, String task, int attempt, long pid, String host) implements Notification {}

    /** An attempt has thrown, died or been evicted. If it has refused its input, the job ends with the same words. */
    record TaskFailed(long time, String task, int attempt, String reason, boolean badInput) implements Notification {}

    /**
     * The job's members have changed.
     *
     * @param generation counts these changes from 1; the groups number their views apart from it
     */
    record MembersChanged(long time, int generation, List<String> members) implements Notification {}

    /** A task has something for the user. */
    record Reported(long time, String task, ToDriver.Relayed message) implements Notification {}

    /** The job was asked to run on another number of workers. */
    record Scaled(long time, int workers) implements Notification {}

    /** The job has ended. */
    record JobFinished(long time, Outcome.Kind kind) implements Notification {}
}
