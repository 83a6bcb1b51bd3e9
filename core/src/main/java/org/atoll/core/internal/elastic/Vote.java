package org.atoll.core.internal.elastic;

/** What the members tell each other at the end of a step. An allreduce keeps the largest of each word. */
record Vote(long[] words) {
    private static final int CHANGE = 0;
    private static final int TERMINATING = 1;
    private static final int MORE = 2;
    private static final int LAST = 3;
    private static final int BATCH = 4;
    private static final int OUTPUT = 5;
    private static final int HIGHEST_DIGEST = 6;
    private static final int LOWEST_DIGEST_INVERTED = 7;

    static Vote of(boolean change, boolean terminating, boolean more, boolean batch, boolean output, long digest) {
        return new Vote(new long[] {
            bit(change || terminating),
            bit(terminating),
            bit(more),
            bit(!more),
            bit(batch),
            bit(output),
            digest,
            ~digest
        });
    }

    boolean wantsChange() {
        return words[CHANGE] != 0;
    }

    boolean isAnyoneTerminating() {
        return words[TERMINATING] != 0;
    }

    boolean wantsBatch() {
        return words[BATCH] != 0;
    }

    boolean hasUnsavedOutput() {
        return words[OUTPUT] != 0;
    }

    boolean answersDiffer() {
        return words[MORE] == words[LAST];
    }

    boolean digestsDiffer() {
        return words[HIGHEST_DIGEST] != ~words[LOWEST_DIGEST_INVERTED];
    }

    private static long bit(boolean value) {
        return value ? 1 : 0;
    }
}
