package org.atoll.tasks;

import java.util.List;

/**
 * A task that belongs to the job's group.
 *
 * @param address as {@code host:port}
 * @param shards the numbers of the shards that it holds
 */
public record MemberInfo(String task, int attempt, String address, List<Integer> shards) {
    public MemberInfo {
        shards = List.copyOf(shards);
    }
}
