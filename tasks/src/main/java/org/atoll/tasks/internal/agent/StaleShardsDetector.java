package org.atoll.tasks.internal.agent;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * Finds a task that goes on with a share of the input that is no longer its own. A share is <i>stale</i> from when it
 * changes until the task next asks for it. A task that never asks has none. Safe for many threads.
 *
 * <p>A task with a stale share may still learn where the work stands. It must not pass on what it may have computed
 * from its shards, or return. Under {@code Elastic} the step that is run again after a change shows that instead.
 */
final class StaleShardsDetector {
    private record Operator(String group, String name) {}

    private final String task;
    private final Supplier<List<Integer>> share;

    /** What the task was last told; null if it has never asked. */
    private volatile @Nullable List<Integer> seen;

    /**
     * The named operators that it has sent on since it asked, and null once it has received. Until then it is still
     * answering for the share that it was told, which changes in the middle of such a round.
     */
    private @Nullable Set<Operator> round;

    // Under Elastic.
    private volatile boolean usesElastic;
    private boolean inStep;
    private boolean hasAskedInStep;

    StaleShardsDetector(String task, Supplier<List<Integer>> share) {
        this.task = task;
        this.share = share;
    }

    /** Returns the share, which the task now knows. */
    synchronized List<Integer> ask() {
        List<Integer> shards = share.get();
        seen = shards;
        round = new HashSet<>();
        hasAskedInStep |= inStep;
        return shards;
    }

    /** Returns whether a task without {@code Elastic} must ask before it contributes or returns. */
    boolean mustAsk() {
        return !usesElastic && isStale();
    }

    /** Notes a call of a named operator, and returns whether the task should have asked before it. */
    boolean mustAskBefore(String group, String operator, boolean sends) {
        if (seen == null) {
            return false;
        }
        synchronized (this) {
            if (!sends || (round != null && !round.add(new Operator(group, operator)))) {
                round = null;
            }
            return sends && round == null && mustAsk();
        }
    }

    void useElastic() {
        usesElastic = true;
    }

    synchronized void setInStep(boolean isInStep) {
        inStep = isInStep;
    }

    /** Throws if the step can only have used the shards of an earlier view. */
    synchronized void checkStep() {
        if (!hasAskedInStep && isStale()) {
            throw new GroupException("The shards of " + task + " have changed, but it asked for them only outside its"
                    + " steps, so the job would skip or repeat part of its input. Call Shards.load() inside the step.");
        }
    }

    private boolean isStale() {
        List<Integer> known = seen;
        return known != null && !known.equals(share.get());
    }
}
