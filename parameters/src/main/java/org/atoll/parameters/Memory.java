package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The memory of each evaluator, in MB. */
@NamedParameter(doc = "The memory of each evaluator, in MB.", short_name = "atoll_memory", default_value = "1024")
public final class Memory implements Name<Integer> {
    private Memory() {}
}
