package org.atoll.trainer.passes;

import org.jspecify.annotations.Nullable;

/**
 * The rows on one side of a division of the input. The others are passed over, or weigh nothing.
 *
 * @param folds null to divide the rows of {@code --validate} from the rest
 * @param fold the one that is held out
 * @param heldOut whether these are the rows that are held out
 */
public record Subset(@Nullable Division folds, int fold, boolean heldOut) {
    /** All rows but those of {@code --validate}. */
    public static final Subset TRAINING = new Subset(null, 0, false);

    public Subset rest() {
        return new Subset(folds, fold, !heldOut);
    }

    /** Returns these rows of the data. */
    public Data of(Data data) {
        return query -> data.ask(new SubsetQuery(this, query));
    }
}
