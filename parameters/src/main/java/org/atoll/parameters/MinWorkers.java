package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** How many slaves must run before the job starts; 0 means all. */
@NamedParameter(
        doc = "Start with this many; the rest join later.",
        short_name = "atoll_min_workers",
        default_value = "0")
@JobOption(flag = "--min-workers", section = Section.WORKERS, shownDefault = "all")
public final class MinWorkers implements Name<Integer> {
    private MinWorkers() {}
}
