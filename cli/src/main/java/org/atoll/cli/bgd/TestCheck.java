package org.atoll.cli.bgd;

import java.io.IOException;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.training.Plan;

/**
 * The master's check of {@code --test}, before it trains. What a table's cell means depends on the training rows, so it
 * reads the job's copies of the tables just as the test will read the originals.
 */
final class TestCheck {
    private final Plan plan;
    private final TestSet test;
    private final String copies;

    @Inject
    TestCheck(
            TaskSettings settings,
            @Parameter(BgdParameters.TestNeeds.class) String test,
            @Parameter(BgdParameters.TestTables.class) String copies) {
        plan = settings.plan();
        this.test = test.isEmpty() ? TestSet.NONE : Wire.fromText(test, TestSet.class);
        this.copies = copies;
    }

    /**
     * Checks the test rows against the model that is to be trained.
     *
     * @throws BadInputException if it could not be tested on them
     */
    void run(Features features, List<String> classes) throws IOException {
        test.checkAgainst(classes, plan.settings());
        List<String> files = copies.isEmpty() ? List.of() : DataFiles.list(List.of(copies));
        for (int i = 0; i < files.size(); i++) {
            Evaluation.check(
                    TestFiles.rows(DataFiles.open(files.get(i)), test.tables().get(i), features, plan.table()),
                    classes);
        }
    }
}
