package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** How many times each task may be tried. */
@NamedParameter(doc = "Tries for each worker.", short_name = "atoll_max_attempts", default_value = "4")
@JobOption(flag = "--max-attempts", section = Section.FAILURES, min = 1)
public final class MaxAttempts implements Name<Integer> {
    private MaxAttempts() {}
}
