package org.atoll.tasks.internal.agent;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The id that {@code atoll list} shows. A job with a driver of its own has none here. */
@NamedParameter(doc = "The job's id.", default_value = "")
public final class JobId implements Name<String> {
    private JobId() {}
}
