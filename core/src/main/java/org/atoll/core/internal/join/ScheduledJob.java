package org.atoll.core.internal.join;

import java.util.List;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.core.internal.shards.ShardPlacement;

/**
 * A joined job whose members a scheduler such as Spark's starts, when it has room for them, and starts again. Its work
 * is in shards, so any of them can do all of it.
 *
 * @param checksums of the shards as they were first read, in this launch or an earlier one
 */
public record ScheduledJob(List<ShardPlacement> shards, ChecksumTable checksums, ResultStore results) {}
