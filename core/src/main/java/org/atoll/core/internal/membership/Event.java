package org.atoll.core.internal.membership;

import java.util.List;
import org.atoll.core.internal.protocol.ToDriver;
import org.jspecify.annotations.Nullable;

/** What the membership can be told. */
public sealed interface Event {
    /** Time has passed. The first tick starts the job; they should come several times a second. */
    record Tick() implements Event {}

    /** An attempt has sent a message. */
    record Message(AttemptId from, ToDriver message) implements Event {}

    /** An attempt's control connection has ended. */
    record Disconnected(AttemptId attempt) implements Event {}

    /** The job is to end, for a reason from outside. */
    record Halt(Outcome outcome) implements Event {}

    /** The job is to end once it has saved a checkpoint, or after this long. */
    record SaveAndHalt(Outcome outcome, long limitMillis) implements Event {}

    /**
     * A process that something else has started asks to run a task. It counts as that task's evaluator.
     *
     * @param fixedSize whether it needs every rank in every view
     */
    record Joined(String evaluator, String host, String task, boolean fixedSize) implements Event {}

    /** The runtime has granted an evaluator. */
    record Allocated(String evaluator, String host, String log, boolean revocable) implements Event {}

    /** The cluster has taken an evaluator away, or is about to. Its end is no fault of its task. */
    record Revoked(String evaluator) implements Event {}

    /** The cluster says why it grants no evaluator. The reason is empty once it no longer holds. */
    record HeldUp(String reason) implements Event {}

    /** The cluster has suspended all the evaluators, or has resumed them. No limit counts the time between. */
    record Suspended(boolean suspended) implements Event {}

    /**
     * An evaluator's process has ended.
     *
     * @param cleanExit whether its exit status was 0
     */
    record Lost(String evaluator, String reason, boolean cleanExit) implements Event {
        public Lost(String evaluator, String reason) {
            this(evaluator, reason, false);
        }
    }

    /** An evaluator's task is over, and it can take another. */
    record Vacated(String evaluator, @Nullable String failure) implements Event {}

    /** The user wants another number of slaves. */
    record Scale(int workers) implements Event {}

    /** An application's own driver is about to submit a task that belongs to these groups. */
    record Submitted(String task, List<GroupPlan> groups) implements Event {}
}
