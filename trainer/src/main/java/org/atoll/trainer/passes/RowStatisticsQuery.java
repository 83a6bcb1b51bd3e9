package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.trainer.libsvm.Rows;

/** Asks for the {@link RowStatistics}. */
public record RowStatisticsQuery() implements Query {
    public RowStatistics ask(Data data) throws IOException, InterruptedException {
        return (RowStatistics) data.ask(this);
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        return share.stream()
                .map(WorkerThreads::unlessInterrupted)
                .map(RowStatistics::of)
                .reduce(RowStatistics.EMPTY, RowStatistics::merge);
    }
}
