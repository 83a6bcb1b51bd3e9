package org.atoll.core.internal.shards;

import java.util.List;

/**
 * What the driver knows of a shard before anyone has read it.
 *
 * @param hosts the hosts that store its blocks; empty if that does not matter
 * @param description tells a task where the shard is. The driver only hands it on, to those that ask
 */
public record ShardPlacement(long storedBytes, List<String> hosts, String description) {}
