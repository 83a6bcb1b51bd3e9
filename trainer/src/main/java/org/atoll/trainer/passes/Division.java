package org.atoll.trainer.passes;

import org.atoll.trainer.libsvm.Block;

/** Says which rows each fold holds out, whatever their order and whoever holds them. A held-out share is fold 0. */
public sealed interface Division permits Folds, GroupFolds {
    /** Returns a block in which each row has only the weight that is in a fold, or only the rest. */
    Block weigh(Block block, int fold, boolean heldOut);

    /** Returns the least part of a row's weight that is left to train on, if any is. */
    double leastPart();
}
