package org.atoll.driver.internal.runtime;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Address;
import org.atoll.tasks.internal.storage.Retry;
import org.jspecify.annotations.Nullable;

/** Where a job's driver is in its life, according to its runtime. */
public sealed interface DriverState {
    /**
     * The driver, or a new attempt of it, does not listen yet.
     *
     * @param delay a warning that says why, if the runtime is holding the driver back
     */
    record Starting(Optional<String> delay) implements DriverState {
        public Starting() {
            this(Optional.empty());
        }
    }

    /** The driver has announced its client port and its page. It may have died since. */
    record Running(Address clientPort, URI page) implements DriverState {}

    /** No driver will run again. The outcome is the runtime's account, for a client that missed the driver's own. */
    record Ended(Outcome outcome) implements DriverState {}

    /** Does {@link JobRuntime.Handle#await} for a runtime that has to be asked. */
    static DriverState poll(
            Retry.Operation<DriverState> ask, long pauseMillis, @Nullable DriverState known, Duration timeout)
            throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        DriverState state = ask.run();
        while (state.equals(known) && System.nanoTime() - deadlineNanos < 0) {
            Thread.sleep(pauseMillis);
            state = ask.run();
        }
        return state;
    }
}
