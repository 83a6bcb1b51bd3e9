package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The number of slaves. The master is not counted. */
@NamedParameter(
        doc = "The workers, not counting a master; or --receivers.",
        short_name = "atoll_workers",
        default_value = "2")
@JobOption(flag = "--workers", aliases = "-splits", section = Section.WORKERS, min = 1)
public final class Workers implements Name<Integer> {
    private Workers() {}
}
