package org.atoll.tasks.internal.agent;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** Letters and digits. A driver that YARN starts again has others, since it numbers its views from the start. */
@NamedParameter(doc = "Tells this attempt of the driver from all others.", default_value = "")
public final class DriverId implements Name<String> {
    private DriverId() {}
}
