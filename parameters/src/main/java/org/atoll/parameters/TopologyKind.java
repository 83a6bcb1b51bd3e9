package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** How members are connected: auto, flat, tree or ring. */
@NamedParameter(
        doc = "How members are connected: auto, flat, tree or ring.",
        short_name = "atoll_topology",
        default_value = "auto")
public final class TopologyKind implements Name<String> {
    private TopologyKind() {}
}
