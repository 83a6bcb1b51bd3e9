package org.atoll.core.internal.elastic;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The job around an {@link ElasticLoop}. */
public interface JobHooks {
    void warn(String message);

    /** Returns where a program saves that keeps these items at its first call. */
    CheckpointStore checkpoints(List<String> shapes);

    /** Is called before a step counts, and may throw to refuse it. */
    default void checkStep() {}

    /** As {@link ElasticMember.JobState#hasUnsavedOutput}. */
    default boolean hasUnsavedOutput() {
        return false;
    }

    /** Is called on all members after a step in which any had output. It may make collectives. */
    default void saveOutput() {}

    /** Hears what the program does from now on. */
    default void programIs(Activity activity) {}

    /** As {@link ElasticMember.JobState#healsUnchecked}. */
    default boolean healsUnchecked() {
        return false;
    }

    /** Returns how long to wait for members that may have had data of their own, if any are missing. */
    default Optional<Duration> waitForMissingRanks() {
        return Optional.empty();
    }

    /** Returns how many members the job was started with, or 0 if that is not known. */
    default int expectedMembers() {
        return 0;
    }

    /** Returns the memory that this member can spend on partitions. */
    default long capacityBytes() {
        return (long) (0.7 * Runtime.getRuntime().maxMemory());
    }

    /** Returns the size from which steps may share a copy of the state. A smaller copy is not worth timing. */
    default long minBatchedBytes() {
        return 1 << 20;
    }

    /** Hears that a recovery is not trusted, before the program gets the exception that says so. */
    default void startsAgain(boolean isMistake) {}

    /** Returns what the user should know beside the reason why a recovery is not trusted. */
    default String advice() {
        return "";
    }
}
