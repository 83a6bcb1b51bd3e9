package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The seconds of silence that evict a task. */
@NamedParameter(doc = "The silence that evicts a worker.", short_name = "atoll_heartbeat_timeout", default_value = "15")
@JobOption(flag = "--heartbeat-timeout", section = Section.FAILURES, seconds = true)
public final class HeartbeatTimeout implements Name<Double> {
    private HeartbeatTimeout() {}
}
