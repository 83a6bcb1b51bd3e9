package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The chance that an iteration passes without an injected failure. */
@NamedParameter(
        doc = "The chance that an iteration passes without an injected failure.",
        short_name = "atoll_psuccess",
        default_value = "1")
public final class SuccessProbability implements Name<Double> {
    private SuccessProbability() {}
}
