package org.atoll.core.internal.elastic;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for what takes about as long as a process does to start, and so needs no signal. */
final class Polling {
    private static final long PERIOD_MILLIS = 5;

    private Polling() {}

    /** Returns whether the condition has come to hold within the limit. */
    static boolean until(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadlineNanos > 0) {
                return false;
            }
            Thread.sleep(PERIOD_MILLIS);
        }
        return true;
    }
}
