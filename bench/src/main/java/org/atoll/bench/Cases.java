package org.atoll.bench;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** Tells a task what to time. */
@NamedParameter(doc = "The cases that a benchmark's task times, separated by commas.")
public final class Cases implements Name<String> {
    private Cases() {}
}
