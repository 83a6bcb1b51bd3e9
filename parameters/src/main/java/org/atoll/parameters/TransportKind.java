package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** How bytes travel between tasks: auto, tcp or shm. */
@NamedParameter(doc = "How bytes travel between workers.", short_name = "atoll_transport", default_value = "auto")
@JobOption(
        flag = "--transport",
        section = Section.NETWORK,
        oneOf = {"auto", "tcp", "shm"})
public final class TransportKind implements Name<String> {
    private TransportKind() {}
}
