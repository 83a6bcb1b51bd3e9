package org.atoll.driver;

import java.util.function.ObjIntConsumer;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;

/** Declares a job's groups and their named operators. Tang makes it, so it can have parameters injected. */
public interface GroupDefinition extends ObjIntConsumer<GroupCommDriver> {
    /**
     * Declares each group with REEF's own calls, up to {@code finalise()}. Every task then belongs to every group,
     * except to a group on which {@code addTask} was called.
     *
     * @param tasks the number of tasks, the master included
     */
    void define(GroupCommDriver driver, int tasks);

    /** Calls {@link #define}. This is how the driver calls it, since the driver does not depend on this package. */
    @Override
    default void accept(GroupCommDriver driver, int tasks) {
        define(driver, tasks);
    }
}
