package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The seconds to wait for evaluators that the job cannot do without. */
@NamedParameter(
        doc = "The seconds to wait for evaluators that the job cannot do without.",
        short_name = "atoll_allocation_timeout",
        default_value = "600")
public final class AllocationTimeout implements Name<Double> {
    private AllocationTimeout() {}
}
