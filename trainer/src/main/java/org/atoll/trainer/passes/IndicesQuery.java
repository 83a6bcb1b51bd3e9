package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.IndexSet;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;

/** Asks for the indices that have a value other than zero, in ascending order. */
public record IndicesQuery() implements Query {
    public long[] ask(Data data) throws IOException, InterruptedException {
        return ((Aggregate.Keys) data.ask(this)).values();
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        long[] all = {};
        for (Rows rows : share) {
            all = IndexSet.union(all, rows.wideIndices());
            for (Block block : rows.blocks()) {
                all = IndexSet.union(all, indices(WorkerThreads.unlessInterrupted(block)));
            }
        }
        return new Aggregate.Keys(all);
    }

    private static long[] indices(Block block) {
        LongStream.Builder indices = LongStream.builder();
        int last = -1;
        for (Tile tile : block.tiles()) {
            for (int i = 0; i < tile.size(); i++) {
                if (tile.index(i) != last) {
                    last = tile.index(i);
                    indices.add(last);
                }
            }
        }
        return indices.build().toArray();
    }
}
