package org.atoll.core.internal.membership;

import java.util.Optional;

/** What depends on who starts a job's processes. The defaults hold where the driver does, and so can replace them. */
interface LaunchRules {
    LaunchRules BY_DRIVER = new LaunchRules() {};

    /** Takes a process that something else has started. */
    default void joined(Event.Joined process) {}

    /** Returns whether all the tasks seem to have been suspended, though no runtime has said so. */
    default boolean isSuspended(long now) {
        return false;
    }

    /** Returns whether the driver starts the tasks, and so can start them all again, and has a client. */
    default boolean isByDriver() {
        return true;
    }

    /** Returns the job's failure message if nobody is left to carry on. */
    default Optional<String> totalLoss() {
        return Optional.empty();
    }

    /** Ends the wait of the members that have returned, if it is in vain. */
    default void limitStragglers() {}

    /** Returns whether a newcomer is ready for the first view. */
    default boolean canBeInFirstView(Attempt newcomer) {
        return true;
    }

    /** Returns whether every task is present that the next view of the strict group cannot do without. */
    default boolean allowsView() {
        return true;
    }

    /** Returns whether the job's end waits for the replacement of a lost member. */
    default boolean expectsReplacement() {
        return true;
    }

    /** Returns the outcome of a job that is over, and has read all its input. */
    default Outcome outcomeOfReturns() {
        return Outcome.of(Outcome.Kind.SUCCEEDED, "");
    }

    /** Returns the message for tasks that never came, unless it is the one about evaluators. */
    default Optional<String> describeStarvation() {
        return Optional.empty();
    }

    /** Returns the outcome with what the user should know beside it. */
    default Outcome explain(Outcome outcome) {
        return outcome;
    }
}
