package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The cores of each evaluator. */
@NamedParameter(doc = "The cores of each worker.", short_name = "atoll_cores", default_value = "1")
@JobOption(flag = "--cores", section = Section.WORKERS, min = 1)
public final class Cores implements Name<Integer> {
    private Cores() {}
}
