package org.atoll.core.internal.elastic;

/**
 * A place among the calls of {@code once} inside a run's steps: after so many calls in that step. It names the step,
 * because a loss can take a run back by a whole batch, and a step that runs again need not make the same calls.
 */
record OnceMark(long step, long calls) implements Comparable<OnceMark> {
    static final OnceMark NONE = new OnceMark(0, 0);

    /** Returns the place after the next call, which that step makes. */
    OnceMark next(long inStep) {
        return new OnceMark(inStep, inStep == step ? calls + 1 : 1);
    }

    @Override
    public int compareTo(OnceMark other) {
        return step != other.step ? Long.compare(step, other.step) : Long.compare(calls, other.calls);
    }
}
