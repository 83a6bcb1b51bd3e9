package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The iterations between checks for newcomers. */
@NamedParameter(
        doc = "Iterations between checks for newcomers.",
        short_name = "atoll_topology_update_every",
        default_value = "1")
@JobOption(flag = "--topology-update-every", section = Section.NETWORK, min = 1)
public final class TopologyUpdateInterval implements Name<Integer> {
    private TopologyUpdateInterval() {}
}
