package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The seconds of silence that evict a task. */
@NamedParameter(
        doc = "The seconds of silence that evict a task.",
        short_name = "atoll_heartbeat_timeout",
        default_value = "15")
public final class HeartbeatTimeout implements Name<Double> {
    private HeartbeatTimeout() {}
}
