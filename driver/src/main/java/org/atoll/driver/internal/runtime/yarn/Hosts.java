package org.atoll.driver.internal.runtime.yarn;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.atoll.core.internal.shards.ShardPlacement;

/** Which hosts to ask for containers on: those that store the most input, and none that keeps failing. */
final class Hosts {
    /** One death says little about a host. */
    static final int FAILURES_TO_AVOID = 2;

    private final int count;
    private final Map<String, Integer> failures = new HashMap<>();
    private final Set<String> avoided = new HashSet<>();

    /** {@code count} is the number of hosts in the cluster. */
    Hosts(int count) {
        this.count = count;
    }

    /** Returns at most one host for each container, best first. */
    synchronized List<String> near(List<ShardPlacement> shards, int containers) {
        Map<String, Long> storedBytes = new TreeMap<>();
        shards.forEach(shard -> shard.hosts().forEach(host -> storedBytes.merge(host, shard.storedBytes(), Long::sum)));
        storedBytes.keySet().removeAll(avoided);
        return storedBytes.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(containers)
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Counts a failure, and tells whether the host is to be avoided from now on. Half of the hosts always stay in use:
     * when containers fail everywhere, the fault is the job's.
     */
    synchronized boolean failed(String host) {
        return failures.merge(host, 1, Integer::sum) >= FAILURES_TO_AVOID
                && avoided.size() < count / 2
                && avoided.add(host);
    }
}
