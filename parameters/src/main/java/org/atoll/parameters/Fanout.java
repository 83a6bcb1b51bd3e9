package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The children of each node of a tree; 0 lets Atoll choose. */
@NamedParameter(
        doc = "Children of a tree's node; 0 lets Atoll choose.",
        short_name = "atoll_fanout",
        default_value = "0")
@JobOption(flag = "--fanout", aliases = "-fanout", section = Section.NETWORK)
public final class Fanout implements Name<Integer> {
    private Fanout() {}
}
