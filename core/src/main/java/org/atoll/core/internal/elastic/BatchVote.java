package org.atoll.core.internal.elastic;

import java.util.List;

/**
 * What the members tell each other after each step of a batch. An allreduce keeps the largest of each
 * flag. The members may change only after a batch whose vote has said so, since those that leave must first hand their
 * copies over.
 */
record BatchVote(byte[] flags) {
    private static final int END = 0;
    private static final int LAST = 1;
    private static final int CHANGE = 2;
    private static final int CHECKPOINT = 3;
    private static final int OUTPUT = 4;
    private static final int FIRST_RANK = 5;

    static BatchVote of(
            boolean isDue, boolean isLast, boolean change, boolean checkpoint, boolean output, List<Boolean> leaving) {
        byte[] flags = new byte[FIRST_RANK + leaving.size()];
        flags[END] = flag(isDue || isLast || change);
        flags[LAST] = flag(isLast);
        flags[CHANGE] = flag(change);
        flags[CHECKPOINT] = flag(checkpoint);
        flags[OUTPUT] = flag(output);
        for (int rank = 0; rank < leaving.size(); rank++) {
            flags[FIRST_RANK + rank] = flag(leaving.get(rank));
        }
        return new BatchVote(flags);
    }

    boolean endsBatch() {
        return flags[END] != 0;
    }

    boolean isLast() {
        return flags[LAST] != 0;
    }

    boolean allowsChange() {
        return flags[CHANGE] != 0;
    }

    boolean wantsCheckpoint() {
        return flags[CHECKPOINT] != 0;
    }

    boolean hasUnsavedOutput() {
        return flags[OUTPUT] != 0;
    }

    boolean isLeaving(int rank) {
        return flags[FIRST_RANK + rank] != 0;
    }

    private static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }
}
