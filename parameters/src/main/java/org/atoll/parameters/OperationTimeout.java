package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The seconds to wait in one collective before the job fails. */
@NamedParameter(
        doc = "The seconds to wait in one collective before the job fails.",
        short_name = "atoll_operation_timeout",
        default_value = "1800")
public final class OperationTimeout implements Name<Double> {
    private OperationTimeout() {}
}
