package org.atoll.cli.bgd;

import java.util.List;
import java.util.Map;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.training.Settings;

/**
 * What the rows of {@code --test} need of a model. The client finds it out before the job starts, and the master checks
 * it before it trains, so that a bad test file costs no training and replaces no model.
 *
 * @param labels the first row with each label, as far as the limit
 * @param indexZero the first row with index 0; empty if there is none
 * @param tables the names of the files, if they are tables. Those are checked row by row, and need no labels here
 */
record TestSet(Map<String, String> labels, String indexZero, List<String> tables) {
    /** That of a job with no test rows. */
    static final TestSet NONE = new TestSet(Map.of(), "", List.of());

    void checkAgainst(List<String> classes, Settings settings) {
        labels.forEach((label, where) -> {
            if (!classes.isEmpty() && !classes.contains(label)) {
                throw new BadInputException(where + ": " + Evaluation.objection(classes) + ".");
            }
        });
        if (!indexZero.isEmpty() && settings.indexBase().orElse(0) == 1) {
            throw new BadInputException(indexZero + ": index 0 contradicts --index-base 1."
                    + " The test rows must number their features as the training rows do.");
        }
    }
}
