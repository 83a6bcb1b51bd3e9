package org.atoll.tasks.internal.agent;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** True in all but the first of the jobs that verify a program, since the first has filled the folders. */
@NamedParameter(doc = "Whether PartFiles leaves its folders alone.", default_value = "false")
public final class DiscardsParts implements Name<Boolean> {
    private DiscardsParts() {}
}
