package org.atoll.core.internal.membership;

import java.util.Optional;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.view.RankOrder;
import org.atoll.core.internal.view.TaskIds;

/** Tells when the returns of a job's tasks end it, and with what outcome. */
record JobCompletion(JobMode mode, Roster roster, WantedTasks wanted, LaunchRules rules) {
    private static final String SHARDS_UNREAD =
            " failed after the job was scaled down, and no other task took over its shards";

    /** Ends a job that has formed and is over, or starts it again if its results lack part of the input. */
    void check() {
        if (!isOver()) {
            return;
        }
        Optional<String> lost = lostHolder();
        if (lost.isPresent() && roster.policy().heals()) {
            roster.restartAll(lost.get() + " failed, and the others returned without its shards");
        } else {
            roster.publishMembers();
            roster.finish(lost.map(task -> Outcome.of(Outcome.Kind.FAILED, task + SHARDS_UNREAD))
                    .orElseGet(rules::outcomeOfReturns));
        }
    }

    /**
     * With a master, its return ends the job as soon as the members have followed. Without one, every task of the last
     * view has to return; but named groups have gone on without their dead, and nobody is left to admit a newcomer.
     */
    private boolean isOver() {
        if (!roster.attempts().in(Phase.RUNNING).isEmpty()) {
            return false;
        }
        if (mode.hasMaster()) {
            return roster.attempts().hasReturned(TaskIds.MASTER);
        }
        return !roster.attempts()
                        .where(attempt -> attempt.phase == Phase.RETURNED)
                        .isEmpty()
                && (roster.policy().heals() || !(awaitsLostMember() && rules.expectsReplacement()));
    }

    /** Returns whether a task of the last view has yet to run again, when all the others have returned. */
    private boolean awaitsLostMember() {
        return roster.strict().view().tasks().stream()
                .anyMatch(task -> !roster.attempts().hasReturned(task) && wanted.contains(task));
    }

    /**
     * Returns a task that has failed and whose shards no other has taken over. A master can see that in its results.
     * Without one, the results that the job would end with are those of part of the input.
     */
    private Optional<String> lostHolder() {
        return roster.shards().owners().stream()
                .filter(task -> !mode.hasMaster() && !roster.attempts().hasReturned(task))
                .min(RankOrder.INSTANCE);
    }
}
