package org.atoll.core.internal.elastic;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Knows which calls of {@code once} inside steps are done. A loss can take a run back by a whole batch, and a step that
 * runs again need not make the same calls, as when one depends on the clock. So a call is known by its step, by its
 * <i>site</i> in the program, and by how many calls that site has made in the step.
 */
final class StepActions {
    /** How far a member knows the actions to be done: all before that step, and so many in it. */
    record Mark(Position step, long count) implements Comparable<Mark> {
        @Override
        public int compareTo(Mark other) {
            return step.equals(other.step) ? Long.compare(count, other.count) : step.compareTo(other.step);
        }
    }

    private Position doneStep = Position.START;
    private final Map<Long, Long> doneBySite = new HashMap<>();
    private final Map<Long, Long> calledBySite = new HashMap<>();

    void stepBegins() {
        calledBySite.clear();
    }

    /** Returns whether an action of a later step is done. */
    boolean hasPassed(Position step) {
        return step.compareTo(doneStep) < 0;
    }

    /** Counts a call, and returns whether its action has yet to be done. */
    boolean begin(Position step, long site) {
        long calls = calledBySite.merge(site, 1L, Long::sum);
        return !step.equals(doneStep) || calls > doneBySite.getOrDefault(site, 0L);
    }

    /** Notes that the action of that site's latest call is done. */
    void finish(Position step, long site) {
        if (!step.equals(doneStep)) {
            doneStep = step;
            doneBySite.clear();
        }
        doneBySite.put(site, calledBySite.getOrDefault(site, 0L));
    }

    Mark mark() {
        long count = 0;
        for (long calls : doneBySite.values()) {
            count += calls;
        }
        return new Mark(doneStep, count);
    }

    /** Returns what another member needs beside the {@link #mark}, to {@link #adopt} it. */
    byte[] sites() {
        ByteBuffer out = ByteBuffer.allocate(2 * Long.BYTES * doneBySite.size());
        doneBySite.forEach((site, calls) -> out.putLong(site).putLong(calls));
        return out.array();
    }

    void adopt(Mark mark, byte[] sites) {
        doneStep = mark.step;
        doneBySite.clear();
        for (ByteBuffer in = ByteBuffer.wrap(sites); in.hasRemaining(); ) {
            doneBySite.put(in.getLong(), in.getLong());
        }
    }
}
