package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Place;
import org.atoll.parameters.internal.Section;

/** The driver's memory, in MB. It keeps events and results on disk, so this does not depend on their size. */
@NamedParameter(doc = "The memory of the driver.", short_name = "atoll_driver_memory", default_value = "1024")
@JobOption(
        flag = "--driver-memory",
        section = Section.WORKERS,
        label = "MB",
        min = 256,
        noEffectOn = Place.THREADS,
        remedy = Memory.ONE_HEAP)
public final class DriverMemory implements Name<Integer> {
    private DriverMemory() {}
}
