package org.atoll.tasks;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.atoll.core.internal.view.TaskIds;

/** Tells a task who it is and who runs beside it. Safe for many threads. */
public interface JobInfo {
    /** The id of the task that {@code --master} starts. */
    String MASTER = TaskIds.MASTER;

    /** Returns the id of a slave, such as {@code SlaveTask-0}. */
    static String slave(int number) {
        return TaskIds.slave(number);
    }

    /** Returns this task's id, which all its attempts share. */
    String task();

    /** Returns the id that {@code atoll status} takes; empty if the job has a driver of its own. */
    default Optional<String> jobId() {
        return Optional.empty();
    }

    /** Returns this attempt's number, from 1. */
    int attempt();

    /** Returns the number of shards in the job's input; 0 without input. */
    int shardCount();

    /** Returns the job's arguments: the words after {@code --} in {@code atoll run}, as they were given. */
    default List<String> arguments() {
        return List.of();
    }

    /**
     * Asks the driver for the job's members, in rank order.
     *
     * @return empty if the group has still not formed when the time is up
     */
    Optional<List<MemberInfo>> members(Duration timeout) throws InterruptedException;
}
