package org.atoll.core.internal.elastic;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.atoll.core.internal.group.Reductions;

/**
 * What it takes to run a step again and to judge the outcome. The state after it is known otherwise: it is that of the
 * recovery point, the start of the next step, or the result of the step's call.
 *
 * @param steps how many steps of the program it stands for; more than one if it was a {@linkplain Batches batch}
 * @param more the answer of the last of them
 * @param before the state at its start; or {@link StateCopy#EMPTY} if that is known to equal the state after it
 */
record FinishedStep(Position position, long steps, boolean more, StateCopy before, Reductions reductions) {
    static FinishedStep readOutline(DataInput in, int version) throws IOException {
        return new FinishedStep(
                Position.read(in),
                version < 3 ? 1 : in.readLong(),
                in.readBoolean(),
                StateCopy.readOutline(in),
                Reductions.read(in));
    }

    void writeOutline(DataOutput out) throws IOException {
        position.write(out);
        out.writeLong(steps);
        out.writeBoolean(more);
        before.writeOutline(out);
        reductions.write(out);
    }

    long call() {
        return position.call();
    }

    Position end() {
        return new Position(call(), position.step() + steps);
    }

    StateCopy start(StateCopy after) {
        return before.parts().isEmpty() ? after : before;
    }

    /** Returns whether it left anything that a repetition could get wrong, as far as Atoll can see. */
    boolean hasOutcome(StateCopy after) {
        return !reductions.isEmpty() || !start(after).hasValuesOf(after);
    }

    /**
     * Returns whether it is a batch of steps on a state that every member holds whole. Rounding can grow over such a
     * batch until it looks like a mistake, so single steps stand before and after it, and those are what is checked.
     */
    boolean isBetweenSingleSteps() {
        return steps > 1 && !before.hasPartitions() && !before.parts().isEmpty();
    }

    /** Returns whether a recovery can be judged by repeating it. */
    boolean isCheckable(StateCopy after) {
        return hasOutcome(after) && !isBetweenSingleSteps();
    }

    /** Returns this step and the next as one. */
    FinishedStep followedBy(FinishedStep next) {
        return new FinishedStep(
                position, steps + next.steps, next.more, before, reductions.followedBy(next.reductions));
    }

    /** Lets go of the state at the start, if the step did not change it. */
    FinishedStep compacted(StateCopy after) {
        return before.hasValuesOf(after) ? new FinishedStep(position, steps, more, StateCopy.EMPTY, reductions) : this;
    }
}
