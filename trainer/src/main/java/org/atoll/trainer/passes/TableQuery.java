package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.table.TableSummary;

/** Asks what the first reading of a table has found. */
public record TableQuery() implements Query {
    public TableSummary ask(Data data) throws IOException, InterruptedException {
        return TableSummary.fromBytes(((Aggregate.TableBytes) data.ask(this)).summary());
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        return Aggregate.TableBytes.merged(share.stream().map(Rows::tableSummary));
    }
}
