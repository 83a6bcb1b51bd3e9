package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The chance that an iteration passes without an injected failure. */
@NamedParameter(
        doc = "The chance that an iteration passes without an injected failure.",
        short_name = "atoll_psuccess",
        default_value = "1")
@JobOption(flag = "--psuccess", section = Section.NONE, max = 1)
public final class SuccessProbability implements Name<Double> {
    private SuccessProbability() {}
}
