package org.atoll.core.internal.membership;

import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.jspecify.annotations.Nullable;

/** Decides what follows when a program cannot go on from where it is: a new start of every task, or the job's end. */
final class Restarts {
    private final Roster roster;
    private final WantedTasks wanted;
    private final EvaluatorAllocator evaluators;
    private final FailureHandler failures;
    private final JobFormation formation;

    /** Whether an attempt has failed or left since the job last started from the top. */
    private boolean hasLostMember;

    /** Whether the number of workers has changed since the job formed. */
    private boolean resized;
    /** The job ends with this, as soon as the runtime has said what happened to the attempt. */
    private @Nullable ViewFailure fatalFailure;

    Restarts(
            Roster roster,
            WantedTasks wanted,
            EvaluatorAllocator evaluators,
            FailureHandler failures,
            JobFormation formation) {
        this.roster = roster;
        this.wanted = wanted;
        this.evaluators = evaluators;
        this.failures = failures;
        this.formation = formation;
    }

    void memberLost() {
        hasLostMember = true;
    }

    void resized() {
        resized |= formation.isFormed();
    }

    void restarted() {
        hasLostMember = false;
        resized = false;
    }

    /** Returns whether a failure dooms the job, and ends the job if that has been explained. */
    boolean checkDoomed() {
        if (fatalFailure != null && !failures.isUnexplained(fatalFailure.attempt())) {
            roster.giveUp(fatalFailure.message());
        }
        return fatalFailure != null;
    }

    void cannotRejoin(Attempt attempt, String reason) {
        fatalFailure = fatalFailure == null ? roster.viewFailure() : fatalFailure;
        if (fatalFailure == null && resized && !roster.strict().hasRejoined()) {
            String warning = attempt.task() + " did not catch the ViewChangedException of a resize, so"
                    + " every task starts again, on " + wanted.workers()
                    + " workers. With Elastic they would carry on.";
            roster.warn(attempt, warning);
            roster.restartAll("the job was scaled");
            // A late worker would end the view again.
            formation.awaitAllWorkers();
        } else if (fatalFailure == null) {
            roster.fail(attempt, ToDriver.Fault.FATAL, reason);
        }
    }

    /**
     * Stops every task. That costs an attempt, unless the program is not at fault and the loss that led here has had
     * its own account. Under {@code Elastic} any member may ask, so the first pays, and no other's attempts are used.
     */
    void startAgain(Attempt asker, ToDriver.StartAgain request) {
        Attempt payer = roster.usesElastic()
                ? roster.attempts().in(Phase.RUNNING).stream()
                        .min(Attempt.RANK_ORDER)
                        .orElse(asker)
                : asker;
        boolean isMistake = request.cause() != ToDriver.StartAgain.Cause.UNCHECKED_RECOVERY;
        boolean costsAttempt = isMistake || !hasLostMember;
        String cause = switch (request.cause()) {
            case UNCHECKED_RECOVERY -> request.reason();
            case FAILED_CHECK -> "a recovery failed its check";
            case MISCOUNTED_INPUT -> "the job would have skipped or repeated part of the input";
        };
        String warning = isMistake
                ? request.reason() + " Every task starts again from the top."
                : "Every task starts again from the top, because " + cause + ".";
        roster.warn(asker, warning);
        if (costsAttempt) {
            roster.end(payer, Phase.FAILED, isMistake ? cause + "\n" + request.reason() : cause);
        }
        roster.restartAll(cause);
        if (roster.usesElastic()) {
            // No process may keep anything of its attempt, and a late worker would be one more change of members.
            roster.attempts().where(each -> !each.live).forEach(evaluators::release);
            formation.awaitAllWorkers();
        }
        if (costsAttempt) {
            failures.charge(payer, ToDriver.Fault.ERROR, true);
        }
    }
}
