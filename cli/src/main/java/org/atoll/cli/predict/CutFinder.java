package org.atoll.cli.predict;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.tasks.Shard;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.table.Cut;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.table.Extent;
import org.atoll.trainer.table.TableShard;

/**
 * Finds where the rows of a table's shards start, before any is scored. A part file is never written from a guess, so
 * that whoever writes it writes the same bytes.
 */
final class CutFinder {
    /** One member's. */
    record Extents(List<Extent> all) {}

    private final Group group;
    private final Scorer scorer;
    private final Map<Integer, Extent> found = new HashMap<>();

    CutFinder(Group group, Scorer scorer) {
        this.group = group;
        this.scorer = scorer;
    }

    /** All members call this together. It returns nothing if some shard is with none of them. */
    Optional<Cuts> find(List<Shard> share, int shardCount) throws IOException, InterruptedException {
        int[] held = {share.size()};
        group.allReduce(held, Op.SUM);
        return held[0] < shardCount ? Optional.empty() : Optional.of(Cuts.settle(cuts -> round(share, cuts)));
    }

    private List<Extent> round(List<Shard> share, Cuts cuts) throws IOException {
        List<Extent> own = new ArrayList<>();
        for (Shard shard : share) {
            own.add(measure(TableShard.of(shard), cuts.of(shard.number())));
        }
        return group.allGatherBytes(Wire.encode(new Extents(own))).stream()
                .flatMap(bytes -> Wire.decode(bytes, Extents.class).all().stream())
                .toList();
    }

    private Extent measure(TableShard shard, Cut cut) throws IOException {
        Extent extent = found.get(shard.number());
        if (extent == null || !extent.answers(cut)) {
            extent = shard.measure(cut, tried -> scorer.open(shard, tried));
            found.put(shard.number(), extent);
        }
        return extent;
    }
}
