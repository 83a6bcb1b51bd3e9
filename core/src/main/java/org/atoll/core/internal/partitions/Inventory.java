package org.atoll.core.internal.partitions;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.atoll.operators.Group;

/** Which members hold which of the copies that are needed. All members have the same one. */
public final class Inventory {
    private final Map<CopyId, List<Integer>> holders;

    Inventory(Map<CopyId, List<Integer>> holders) {
        this.holders = holders;
    }

    /** A collective. The ids must be in the same order on all members. */
    public static Inventory gather(Group group, CopyStore store, Set<CopyId> needed) {
        Map<CopyId, List<Integer>> holders = new HashMap<>();
        List<CopyId> ids = List.copyOf(needed);
        BitSet own = new BitSet();
        IntStream.range(0, ids.size()).filter(i -> store.holds(ids.get(i))).forEach(own::set);
        int words = (ids.size() + Long.SIZE - 1) / Long.SIZE;
        long[] all = new long[words * group.size()];
        group.allGather(Arrays.copyOf(own.toLongArray(), words), all);
        for (int i = 0; i < ids.size(); i++) {
            int index = i;
            holders.put(
                    ids.get(i),
                    IntStream.range(0, group.size())
                            .filter(member -> (all[member * words + index / Long.SIZE] >>> index & 1) != 0)
                            .boxed()
                            .toList());
        }
        return new Inventory(holders);
    }

    /** Returns ranks, in order. */
    public List<Integer> holders(CopyId id) {
        return holders.getOrDefault(id, List.of());
    }
}
