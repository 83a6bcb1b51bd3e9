package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The seconds that survivors wait in {@code Group.rejoin()} for replacements, before they go on without them. */
@NamedParameter(
        doc = "The survivors' wait for replacements.",
        short_name = "atoll_replacement_timeout",
        default_value = "15")
@JobOption(flag = "--replacement-timeout", section = Section.FAILURES, seconds = true)
public final class ReplacementTimeout implements Name<Double> {
    private ReplacementTimeout() {}
}
