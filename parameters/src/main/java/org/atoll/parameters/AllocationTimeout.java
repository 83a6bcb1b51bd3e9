package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The seconds to wait for evaluators that the job cannot do without. */
@NamedParameter(
        doc = "The wait for workers that the job needs.",
        short_name = "atoll_allocation_timeout",
        default_value = "600")
@JobOption(flag = "--allocation-timeout", section = Section.FAILURES, seconds = true)
public final class AllocationTimeout implements Name<Double> {
    private AllocationTimeout() {}
}
