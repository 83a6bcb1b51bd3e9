package org.atoll.core.internal.membership;

import java.util.Deque;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.atoll.core.internal.membership.Admissions.Result;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;

/**
 * A named group has been called, and only {@code updateTopology()} admits to one.
 *
 * @param pending each thread of a task may have one. Only their order pairs a task's answers with its requests
 */
record AtUpdate(Admissions admissions, StrictViews strict, Outbox outbox, Deque<Call> pending) implements JoinPolicy {
    record Call(Attempt caller, ToDriver.Update update) {}

    @Override
    public Result admit(Set<String> wanted, BooleanSupplier coming, boolean patient) {
        boolean ranksOnly = strict.hasOnlyFirstRequests();
        // Newcomers learn their rank before the updates, which may be waiting for them. Shards must not move under
        // named operators, so with any, the view is not one for collectives: a program that wants some has to rejoin.
        if (ranksOnly && !patient && admissions.shards().isEmpty()) {
            strict.form(strict.candidates());
        } else if (ranksOnly && !patient) {
            strict.formEnded("the members have changed since the job began");
        }
        if (!answerUpdates(coming)) {
            return coming.getAsBoolean() ? Result.AWAITS_ROOM : Result.NO_ROOM;
        }
        return ranksOnly || patient ? Result.DONE : admissions.rejoin(coming, false);
    }

    @Override
    public boolean isLeaving(Attempt attempt, boolean wanted, boolean root) {
        return !wanted || (attempt.revoked && !root);
    }

    @Override
    public boolean heals() {
        return true;
    }

    /** Carries out the pending updates, and returns false if one has to wait. */
    boolean answerUpdates(BooleanSupplier coming) {
        while (!pending.isEmpty()) {
            Call next = pending.getFirst();
            if (!admissions.update(next.update, coming.getAsBoolean())) {
                return false;
            }
            if (next.caller.live) {
                outbox.send(next.caller, new ToTask.Updated());
            }
            pending.remove(next);
        }
        return true;
    }
}
