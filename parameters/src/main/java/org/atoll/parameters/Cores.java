package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The cores of each evaluator. */
@NamedParameter(doc = "The cores of each evaluator.", short_name = "atoll_cores", default_value = "1")
public final class Cores implements Name<Integer> {
    private Cores() {}
}
