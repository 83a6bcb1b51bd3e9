package org.atoll.core.internal.shards;

import java.util.List;

/**
 * What the driver knows of a shard before anyone has read it.
 *
 * @param hosts the hosts that store its blocks, or each {@link #process} that caches it; empty if that does not matter
 * @param description tells a task where the shard is. The driver only hands it on, to those that ask
 */
public record ShardPlacement(long storedBytes, List<String> hosts, String description) {
    /** Names one process of a host. A holder may have that name in place of its host's. */
    public static String process(String host, String id) {
        return host + "/" + id;
    }

    /** Returns the names under which a shard is near a holder: its own, and that of its host if it is a process. */
    static List<String> placesOf(String holder) {
        int slash = holder.indexOf('/');
        return slash < 0 ? List.of(holder) : List.of(holder, holder.substring(0, slash));
    }
}
