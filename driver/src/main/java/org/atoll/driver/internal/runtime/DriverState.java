package org.atoll.driver.internal.runtime;

import java.net.URI;
import java.util.Optional;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Address;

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
}
