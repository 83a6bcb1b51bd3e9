package org.atoll.core.internal.membership;

import org.atoll.core.internal.protocol.ToTask;

/** What the membership wants done, in order. */
public sealed interface Command {
    /** Sends a message; after a {@link ToTask.Stop}, the connection is of no more use. */
    record Send(AttemptId to, ToTask message) implements Command {}

    /** Asks the runtime for evaluators. */
    record Allocate(int count) implements Command {}

    /** Runs an attempt on an evaluator. */
    record Launch(String evaluator, AttemptId attempt) implements Command {}

    /** Ends an evaluator's process. */
    record Release(String evaluator) implements Command {}

    /** Tells the user. */
    record Emit(Notification notification) implements Command {}

    /** Ends the job. The last command but for turning away latecomers. */
    record Finish(Outcome outcome) implements Command {}
}
