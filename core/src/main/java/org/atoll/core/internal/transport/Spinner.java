package org.atoll.core.internal.transport;

import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;

/**
 * Waits briefly without sleeping. It yields between looks, because the awaited peer may need this very core. But a
 * yield to a thread that computes loses a whole time slice, whereas a sleeper is woken ahead of such a thread. So while
 * slow yields take much of the time, there is no spinning. An odd one, as to a heartbeat, changes nothing.
 */
final class Spinner {
    /**
     * Longer than a time slice. The kernel tends to wake a sleeper on its waker's core, and two tasks that have come to
     * share one run at half speed until it parts them.
     */
    private static final long SPIN_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** Longer than a peer's turn, and about as long as the shortest time slice. */
    private static final long SLOW_YIELD_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Slow yields may take one part in so many of the time, and a burst of this length beyond that. */
    private static final int ALLOWED_PARTS = 3;

    private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final LongPredicate ready;

    /** What slow yields have taken beyond their share, as of a time that during a rest is its end. */
    private long excessNanos;

    private long asOfNanos = System.nanoTime();

    Spinner(LongPredicate ready) {
        this.ready = ready;
    }

    /** Returns whether the condition came true of the argument. */
    @SuppressWarnings("ThreadPriorityCheck")
    boolean spin(long argument) {
        long start = System.nanoTime();
        for (long now = start; now - start < SPIN_NANOS && now - asOfNanos >= 0; ) {
            long before = now;
            Thread.yield();
            now = System.nanoTime();
            if (now - before > SLOW_YIELD_NANOS) {
                charge(now - before, now);
            }
            if (ready.test(argument)) {
                return true;
            }
        }
        return false;
    }

    /** Ends the spin that is under way, and allows none for a while. */
    void rest() {
        asOfNanos = System.nanoTime() + REST_NANOS;
    }

    /** A rest pays nothing back, so one more slow yield after it brings another. */
    private void charge(long lostNanos, long now) {
        long excess = Math.max(0, excessNanos - (now - asOfNanos) / ALLOWED_PARTS) + lostNanos;
        excessNanos = Math.min(excess, BURST_NANOS);
        asOfNanos = excess > BURST_NANOS ? now + REST_NANOS : now;
    }
}
