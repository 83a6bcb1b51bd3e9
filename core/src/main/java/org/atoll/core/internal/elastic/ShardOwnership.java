package org.atoll.core.internal.elastic;

import java.util.Collection;
import java.util.function.Supplier;

/**
 * Ties partitions to the shards of the same numbers.
 *
 * @param cut differs between two jobs that cut their input into other shards
 * @param held gives the shards that this member holds now
 */
public record ShardOwnership(int count, String cut, Supplier<Collection<Integer>> held) {}
