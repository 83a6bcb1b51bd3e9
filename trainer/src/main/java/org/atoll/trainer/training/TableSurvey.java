package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Map;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.TableQuery;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.table.TableSummary;

/** The rounds in which a table's shards come to be read as one reader of each whole file would read them. */
final class TableSurvey {
    private TableSurvey() {}

    /** Returns the summary of the training rows, which are among those of the input. */
    static TableSummary of(Input input, Data training) throws IOException, InterruptedException {
        Cuts cuts = Cuts.settle(tried -> {
            input.use(tried);
            return new TableQuery().ask(input).extents();
        });
        input.use(cuts);
        TableSummary table = new TableQuery().ask(training);
        Map<String, Integer> wanted = table.valuesWanted();
        if (wanted.isEmpty()) {
            return table;
        }
        input.use(cuts.keeping(wanted));
        return new TableQuery().ask(training);
    }
}
