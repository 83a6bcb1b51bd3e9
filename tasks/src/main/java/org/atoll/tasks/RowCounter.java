package org.atoll.tasks;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;

/**
 * Finds the number of each shard's first row. The members exchange the shards' lengths only if one of them needs to.
 * They vote on that in every call, so all make the same collectives, whoever is new and whichever shards have moved.
 */
final class RowCounter {
    /** The first row of each shard, and then the number of rows. An array is never changed once it is here. */
    private long[] starts = {};

    /** The view of the last exchange. One that a loss has cut short may have reached only some members. */
    private int view;

    <T> NumberedRows<T> number(Group group, Map<Integer, List<T>> share, int shardCount) {
        int[] outdatedAndHeld = {isOutdated(group, share) ? 1 : 0, share.size()};
        group.allReduce(outdatedAndHeld, Op.SUM);
        if (outdatedAndHeld[1] != shardCount) {
            throw new GroupException("Rows cannot be numbered in a group that holds " + outdatedAndHeld[1]
                    + " shards, since the job has " + shardCount + ". Pass loadRows the group of all tasks.");
        }
        if (outdatedAndHeld[0] > 0) {
            long[] next = new long[shardCount + 1];
            share.forEach((shard, rows) -> next[shard + 1] = rows.size());
            group.allReduce(next, Op.SUM);
            Arrays.parallelPrefix(next, Long::sum);
            starts = next;
            view = group.view();
        }
        return new NumberedRows<>(share, starts);
    }

    private boolean isOutdated(Group group, Map<Integer, ? extends List<?>> share) {
        return starts.length == 0
                || view != group.view()
                || share.entrySet().stream()
                        .anyMatch(shard -> starts[shard.getKey() + 1] - starts[shard.getKey()]
                                != shard.getValue().size());
    }
}
