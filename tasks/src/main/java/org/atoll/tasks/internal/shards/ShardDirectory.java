package org.atoll.tasks.internal.shards;

import java.util.List;

/** Gives the descriptions of a job's shards. A task asks for the few that it reads. Safe for many threads. */
public interface ShardDirectory {
    /** Returns those of the shards numbered from {@code first} on: as many as there are, up to {@code most}. */
    List<String> describe(int first, int most);
}
