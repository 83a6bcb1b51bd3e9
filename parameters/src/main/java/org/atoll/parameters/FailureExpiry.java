package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The seconds after which a failure no longer counts against {@link MaxAttempts}. */
@NamedParameter(
        doc = "The age at which a failure stops counting.",
        short_name = "atoll_failure_expiry",
        default_value = "86400")
@JobOption(flag = "--failure-expiry", section = Section.FAILURES, seconds = true)
public final class FailureExpiry implements Name<Double> {
    private FailureExpiry() {}
}
