package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The number of shards of a job that has no input, and whose loaders compute each shard's data from its number. */
@NamedParameter(
        doc = "The number of shards whose data the tasks compute, in place of an input.",
        short_name = "atoll_computed_shards",
        default_value = "0")
public final class ComputedShards implements Name<Integer> {
    private ComputedShards() {}
}
