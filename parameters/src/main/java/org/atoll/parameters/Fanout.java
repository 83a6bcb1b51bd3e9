package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The children of each node of a tree; 0 lets Atoll choose. */
@NamedParameter(
        doc = "The children of each node of a tree; 0 lets Atoll choose.",
        short_name = "atoll_fanout",
        default_value = "0")
public final class Fanout implements Name<Integer> {
    private Fanout() {}
}
