package org.atoll.core.internal.collective;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link Schedule} under way: its place in the steps. A subclass moves the messages that they post. */
abstract class ScheduleRunner<A> implements ScheduleStep<A> {
    private @Nullable Schedule<A> schedule;
    private int round;
    private int stage;
    private int leftOpen;

    ScheduleRunner(Schedule<A> schedule) {
        this.schedule = schedule;
    }

    final boolean hasSteps() {
        return schedule != null;
    }

    /** Returns whether the next step is due, if the last send is done and the latest so many receives may not be. */
    final boolean isStepDue(int openReceives) {
        return schedule != null && openReceives <= leftOpen;
    }

    @Override
    public final void leaveOpen(int receives) {
        leftOpen = receives;
    }

    final void dropSteps() {
        schedule = null;
    }

    final void postNext() {
        Schedule<A> current = Objects.requireNonNull(schedule);
        leftOpen = 0;
        if (current.stages() > 0) {
            current.body().post(this, round, stage);
        }
        if (++stage >= current.stages()) {
            stage = 0;
            if (++round >= current.rounds()) {
                round = 0;
                leftOpen = 0;
                schedule = current.next();
            }
        }
    }
}
