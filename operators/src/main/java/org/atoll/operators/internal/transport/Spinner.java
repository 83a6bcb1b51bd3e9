package org.atoll.operators.internal.transport;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Waits briefly without sleeping. It yields between looks, because the awaited peer may need this very core. But a
 * yield to a thread that computes loses a whole time slice, whereas a sleeper is woken ahead of such a thread. So after
 * a slow yield there is no spinning for a while.
 */
final class Spinner {
    /** Long enough to cover a peer's turn on a shared core; a sleep and a wake-up cost tens of microseconds. */
    private static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

    /** Longer than a peer's turn, and about as long as the shortest time slice. */
    private static final long SLOW_YIELD_NANOS = TimeUnit.MICROSECONDS.toNanos(1000);

    /** The rest is this many times the loss, which bounds the share of time that slow yields can take. */
    private static final int REST_FACTOR = 20;

    private static final long MAX_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final BooleanSupplier ready;
    private long restUntilNanos = System.nanoTime();

    Spinner(BooleanSupplier ready) {
        this.ready = ready;
    }

    /** Returns whether the condition came true. */
    @SuppressWarnings("ThreadPriorityCheck")
    boolean spin() {
        long start = System.nanoTime();
        for (long now = start; now - start < SPIN_NANOS && now - restUntilNanos >= 0; ) {
            long before = now;
            Thread.yield();
            now = System.nanoTime();
            if (now - before > SLOW_YIELD_NANOS) {
                restUntilNanos = now + Math.min((now - before) * REST_FACTOR, MAX_REST_NANOS);
            }
            if (ready.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }
}
