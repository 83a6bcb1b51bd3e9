package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Place;
import org.atoll.parameters.internal.Section;

/** The memory of each evaluator, in MB. */
@NamedParameter(doc = "The memory of each worker.", short_name = "atoll_memory", default_value = "1024")
@JobOption(
        flag = "--memory",
        aliases = "-memory",
        section = Section.WORKERS,
        label = "MB",
        min = 128,
        noEffectOn = Place.THREADS,
        remedy = Memory.ONE_HEAP)
public final class Memory implements Name<Integer> {
    static final String ONE_HEAP = "All share this command's heap; set that with JDK_JAVA_OPTIONS=-Xmx...";

    private Memory() {}
}
