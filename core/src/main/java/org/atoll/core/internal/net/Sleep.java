package org.atoll.core.internal.net;

import java.io.InterruptedIOException;
import java.time.Duration;

/** Sleeps between two tries of some I/O, where an interrupt is to end that I/O. */
public final class Sleep {
    private Sleep() {}

    public static void of(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
