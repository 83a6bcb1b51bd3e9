package org.atoll.core.internal.simulation;

import org.atoll.core.internal.simulation.Invariants.Invariant;
import org.jspecify.annotations.Nullable;

/** Ways to break the protocol between its parts, each of which an invariant must notice. */
enum Mutation {
    NONE(null),
    /** Frames of an older view are taken for the current one's. */
    STALE_FRAMES(Invariant.REDUCE_IS_EXACT),
    /** Members acknowledge what they have not finished, so logs are trimmed before a replay needs them. */
    EARLY_TRIM(Invariant.WATERMARK_MEANS_FINISHED),
    /** Nobody sends again what it sent in an earlier view. */
    NO_REPLAY(Invariant.RUN_ENDS),
    /** A member that holds a shared result sends it up as a mere part, and the result is computed again. */
    RECOMPUTE(Invariant.SHARED_RESULTS_AGREE),
    /** A replayed broadcast is numbered as the next one. */
    REPEAT(Invariant.BROADCASTS_ONCE_IN_ORDER),
    /** Every member grants and takes twice the credit that the job allows. */
    DOUBLE_CREDIT(Invariant.INPUT_IS_WITHIN_CREDIT),
    /** The news of a task's shards is overtaken by the operation that it is for. */
    LATE_SHARDS(Invariant.SHARDS_ARE_COVERED),
    /** A view of the strict group overtakes the news of the shards that go with it. */
    VIEW_BEFORE_SHARDS(Invariant.ONE_HOLDER_PER_SHARD),
    /** A mailbox gives the messages of one async call to another of the same signature. */
    CROSSED_CALLS(Invariant.REDUCE_IS_EXACT),
    /** A member that posts in shared memory does not wake those that sleep until it does. */
    LOST_WAKE_UP(Invariant.NO_SLEEP_WITH_WORK),
    /** A survivor repeats a step on the state that the interrupted one has left. */
    NO_ROLLBACK(Invariant.STEPS_TAKE_EFFECT_ONCE),
    /** A hand-over of the state that a loss cuts short is taken for complete. */
    TORN_HAND_OVER(Invariant.STEPS_TAKE_EFFECT_ONCE),
    /** A survivor goes on with the partitions that the interrupted steps have left. */
    STALE_PARTITIONS(Invariant.STEPS_TAKE_EFFECT_ONCE),
    /** Members are not told who is to leave, so nobody hands its copies over. */
    SILENT_LEAVERS(Invariant.COPIES_SURVIVE),
    /** A program with state that it does not keep is healed in place, with no check. */
    NO_CHECK(Invariant.STEPS_TAKE_EFFECT_ONCE);

    final @Nullable Invariant caughtBy;

    Mutation(@Nullable Invariant caughtBy) {
        this.caughtBy = caughtBy;
    }

    /** Returns false for jobs in which it can hardly show, so that a search need not run them. */
    boolean mayShowIn(Scenario scenario) {
        boolean named = scenario.use() == Scenario.Use.NAMED || scenario.use() == Scenario.Use.NAMED_WITH_RANK;
        boolean troubled = scenario.faults() >= 4 && scenario.shape().workers() >= 4;
        return switch (this) {
            // With little credit a stale message is mostly cut short, which stops the job before it can mislead it.
            case STALE_FRAMES -> named && troubled && scenario.sizes().minLinkBytes() >= 256;
            // A master always has the result first, and its death starts the job again.
            case RECOMPUTE -> named && troubled && !scenario.shape().mode().hasMaster();
            case NO_ROLLBACK, TORN_HAND_OVER, NO_CHECK -> scenario.use() == Scenario.Use.ELASTIC;
            case CROSSED_CALLS, LOST_WAKE_UP -> scenario.use() == Scenario.Use.GROUP;
            case STALE_PARTITIONS, SILENT_LEAVERS -> scenario.use() == Scenario.Use.PARTITIONS;
            default -> true;
        };
    }
}
