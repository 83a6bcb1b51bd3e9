package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** How members are connected: auto, flat, tree or ring. */
@NamedParameter(doc = "How workers are connected.", short_name = "atoll_topology", default_value = "auto")
@JobOption(
        flag = "--topology",
        section = Section.NETWORK,
        oneOf = {"auto", "flat", "tree", "ring"})
public final class TopologyKind implements Name<String> {
    private TopologyKind() {}
}
