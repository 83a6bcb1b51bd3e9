package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** How bytes travel between tasks: auto, tcp or shm. */
@NamedParameter(
        doc = "How bytes travel between tasks: auto, tcp or shm.",
        short_name = "atoll_transport",
        default_value = "auto")
public final class TransportKind implements Name<String> {
    private TransportKind() {}
}
