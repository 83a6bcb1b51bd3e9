package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import org.atoll.operators.Sums;
import org.atoll.trainer.libsvm.Rows;

/** Asks for the total weight of the rows that have a label, and of the rest. */
public record WeightsQuery(long rows, double label) implements Query {
    /** The two totals. */
    public record Answer(double withLabel, double rest) {}

    public Answer ask(Data data) throws IOException, InterruptedException {
        long[] sums = ((Aggregate.Sums) data.ask(this)).values();
        FixedPoint scale = FixedPoint.of(1, rows);
        return new Answer(scale.wideValue(sums, 0), scale.wideValue(sums, 2));
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) {
        FixedPoint scale = FixedPoint.of(1, rows);
        Sums sums = FixedPoint.sums(4, rows);
        WorkerThreads.blocks(share).forEach(block -> {
            for (int row = 0; row < block.rows(); row++) {
                scale.addWide(block.weight(row), sums, block.labels()[row] == label ? 0 : 2);
            }
        });
        return new Aggregate.Sums(sums.units());
    }
}
