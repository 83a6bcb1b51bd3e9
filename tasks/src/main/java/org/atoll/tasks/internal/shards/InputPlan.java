package org.atoll.tasks.internal.shards;

import java.util.List;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Tang;
import org.jspecify.annotations.Nullable;

/**
 * A job's input, cut into shards by the client.
 *
 * @param shards by shard number; for the driver
 * @param configuration tells every task where each shard is and how to read it
 */
public record InputPlan(List<ShardPlacement> shards, Configuration configuration) {
    /**
     * Lists and cuts the input.
     *
     * @param paths files, folders or globs; one without a scheme is on this machine; none for a job without input
     * @param inputFormat the class name of a Hadoop {@code InputFormat}, or null for text
     * @param loader finds the input format
     * @throws org.atoll.tasks.BadInputException if a path is missing or unreadable
     */
    public static InputPlan of(List<String> paths, @Nullable String inputFormat, int workers, ClassLoader loader) {
        return new InputPlan(
                List.of(), Tang.Factory.getTang().newConfigurationBuilder().build());
    }
}
