package org.atoll.tasks.internal.shards;

import javax.inject.Inject;

/** Loaded shards. It belongs to the evaluator, and so outlives a task's attempts. */
public final class ShardCache {
    @Inject
    ShardCache() {}
}
