package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The length of the model; 0 leaves it to the program. */
@NamedParameter(
        doc = "The length of the model; 0 leaves it to the program.",
        short_name = "atoll_dim",
        default_value = "0")
@JobOption(flag = "--dim", section = Section.NONE)
public final class Dimensions implements Name<Integer> {
    private Dimensions() {}
}
