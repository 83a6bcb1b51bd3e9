package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/** Asks how many rows a {@link SampleQuery} would copy. All the copies of a row are in a sample, or none is. */
public record SampleSizeQuery(int bits) implements Query {
    public long ask(Data data) throws IOException, InterruptedException {
        return ((Aggregate.Sums) data.ask(this)).values()[0];
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        Function<Block, int[]> chosen = SampleQuery.chosen(bits, share, threads);
        long rows = WorkerThreads.blocks(share)
                .mapToLong(block -> chosen.apply(block).length)
                .sum();
        return new Aggregate.Sums(new long[] {rows});
    }
}
