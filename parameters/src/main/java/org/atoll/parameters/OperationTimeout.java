package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** The seconds to wait in one collective before the job fails. */
@NamedParameter(doc = "The wait in one collective.", short_name = "atoll_operation_timeout", default_value = "1800")
@JobOption(flag = "--operation-timeout", section = Section.FAILURES, seconds = true)
public final class OperationTimeout implements Name<Double> {
    private OperationTimeout() {}
}
