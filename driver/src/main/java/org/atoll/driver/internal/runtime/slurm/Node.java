package org.atoll.driver.internal.runtime.slurm;

import java.util.Map;

/**
 * An allocation's share of one node.
 *
 * @param cpusPerCore how many of Slurm's CPUs a core counts as
 * @param memoryMb 0 on a cluster that does not schedule memory
 * @param resources the generic ones, by names such as {@code gpu} or {@code gpu:a100}
 */
record Node(String name, int cores, int cpusPerCore, long memoryMb, Map<String, Long> resources) {
    /** A name without a type stands for all types. */
    static boolean isOfKind(String resource, String kind) {
        return resource.equals(kind) || resource.startsWith(kind + ":");
    }

    /** Returns how much it has of a resource. */
    long amount(String resource) {
        return resources.entrySet().stream()
                .filter(held -> isOfKind(held.getKey(), resource))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
