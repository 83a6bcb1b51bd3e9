package org.atoll.core.internal.collective;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One member's steps in a collective: the same stages in each round. The two numbers are all the state that there is,
 * so a schedule can be left at any step and resumed by another thread.
 *
 * @param next what follows the last round
 */
public record Schedule<A>(
        int rounds, int stages, Body<A> body, @Nullable Schedule<A> next) {
    /** Posts a step's messages, which may be none. It is called once for each step, in order. */
    public interface Body<A> {
        void post(ScheduleStep<A> step, int round, int stage);
    }

    static <A> Schedule<A> of(int rounds, int stages, Body<A> body) {
        return new Schedule<>(rounds, stages, body, null);
    }

    /** Returns a schedule of one step. */
    public static <A> Schedule<A> of(Consumer<ScheduleStep<A>> only) {
        return of(1, 1, (step, round, stage) -> only.accept(step));
    }

    /** Returns the rounds that a payload needs. An empty one takes a round too, so that its members meet. */
    static int rounds(int length, long perRound) {
        return (int) Math.max(1, (length + perRound - 1) / perRound);
    }

    /** Returns the same steps, with so many rounds made one. */
    Schedule<A> batched(int batch) {
        return of(
                rounds(rounds, batch),
                batch * stages,
                (step, round, stage) -> postIfDue(step, round * batch + stage / stages, stage % stages));
    }

    /**
     * Returns the same steps, with so many rounds made one and taken stage by stage. A step then waits only for the
     * last one of its own round. Each step must receive a message, and no round may depend on another.
     */
    Schedule<A> overlapped(int batch) {
        int lanes = Math.min(batch, rounds);
        if (lanes == 1) {
            return this;
        }
        return of(rounds(rounds, lanes), lanes * stages, (step, round, stage) -> {
            postIfDue(step, round * lanes + stage % lanes, stage / lanes);
            step.leaveOpen(Math.min(lanes, rounds - round * lanes) - 1);
        });
    }

    /** Returns a schedule whose every round is one of this, and then the other's of so many rounds before. */
    Schedule<A> interleaved(Schedule<A> other, int lag) {
        return of(Math.max(rounds, other.rounds + lag), stages + other.stages, (step, round, stage) -> {
            if (stage < stages) {
                postIfDue(step, round, stage);
            } else {
                other.postIfDue(step, round - lag, stage - stages);
            }
        });
    }

    private void postIfDue(ScheduleStep<A> step, int round, int stage) {
        if (round >= 0 && round < rounds) {
            body.post(step, round, stage);
        }
    }

    public Schedule<A> then(Schedule<A> last) {
        return new Schedule<>(rounds, stages, body, next == null ? last : next.then(last));
    }
}
