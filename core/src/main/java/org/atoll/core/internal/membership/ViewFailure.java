package org.atoll.core.internal.membership;

/**
 * A failure that ended a view of the strict group. If the others then fail on the ended view, this is the first cause.
 *
 * @param threw whether the program threw an exception of its own, for which {@code rejoin()} is no remedy
 */
record ViewFailure(Attempt attempt, boolean threw, int view) {
    /** Returns the message of a job that ends with this failure. */
    String message() {
        String log = attempt.evaluator.log();
        String cause = attempt.task() + " failed: " + attempt.reason + (log.isEmpty() ? "" : " (log: " + log + ")");
        return threw
                ? cause
                : cause + "\nThe other tasks did not carry on without it. For that, use Elastic, or catch"
                        + " ViewChangedException, which a future's join() wraps in a CompletionException, and call"
                        + " Group.rejoin()";
    }
}
