package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.model.FittedModel;

/** Asks for the labels, in ascending order. If there are more than a model can have, some of them are left out. */
public record LabelsQuery() implements Query {
    public double[] ask(Data data) throws IOException, InterruptedException {
        return Arrays.stream(((Aggregate.Keys) data.ask(this)).values())
                .mapToDouble(Double::longBitsToDouble)
                .sorted()
                .toArray();
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        return new Aggregate.Keys(WorkerThreads.blocks(share)
                .flatMapToDouble(block -> Arrays.stream(block.labels()))
                .mapToLong(Double::doubleToLongBits)
                .distinct()
                .limit(FittedModel.MAX_CLASSES + 1)
                .sorted()
                .toArray());
    }
}
