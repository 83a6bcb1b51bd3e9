package org.atoll.core.internal.membership;

import java.util.Set;
import java.util.function.BooleanSupplier;
import org.atoll.core.internal.membership.Admissions.Result;

/**
 * Where a program lets newcomers in. Only its calls can show that, since a job may declare named groups and use
 * {@code Group} alone, or use {@code Group} for nothing but its rank.
 */
sealed interface JoinPolicy permits JoinPolicy.AtStart, JoinPolicy.AtRejoin, AtUpdate, BetweenSteps {
    /**
     * Lets newcomers in wherever the program has asked for that.
     *
     * @param coming whether more slaves are on their way
     * @param patient whether there is time to wait for those, which spares the program a second change of view
     */
    default Result admit(Set<String> wanted, BooleanSupplier coming, boolean patient) {
        return Result.DONE;
    }

    /** Returns whether an attempt that has not returned is to leave at the next admission. */
    default boolean isLeaving(Attempt attempt, boolean wanted, boolean root) {
        return !wanted;
    }

    /** Returns whether a newcomer becomes a member only with a view of {@code Group}. */
    default boolean admitsWithView() {
        return false;
    }

    /** Returns whether the program goes on without a failed task, unless it calls {@code updateTopology()}. */
    default boolean heals() {
        return false;
    }

    /** Nothing has been called yet. Only named groups keep a newcomer waiting, and with those the job heals. */
    record AtStart(boolean heals) implements JoinPolicy {}

    /** Only {@code Group} has been used. Named groups stand at operation 0, so {@code rejoin()} admits to them too. */
    record AtRejoin(Admissions admissions) implements JoinPolicy {
        @Override
        public Result admit(Set<String> wanted, BooleanSupplier coming, boolean patient) {
            return patient ? Result.DONE : admissions.rejoin(coming, true);
        }

        @Override
        public boolean admitsWithView() {
            return true;
        }
    }
}
