package org.atoll.trainer.table;

/**
 * Where a shard's rows start. Its first line may be inside a quoted cell, and only the text before it can tell.
 *
 * @param skip the characters at the start of its lines that belong to a row of an earlier shard
 * @param linesAbove those of the file before its first row; negative as long as the cut is a guess
 */
public record Cut(long skip, long linesAbove) {
    public static final Cut START_OF_FILE = new Cut(0, 0);
    static final Cut AT_FIRST_LINE = guess(0);

    /** The guess that the first line goes on with a quoted cell. */
    static final Cut IN_QUOTES = guess(-1);

    static Cut guess(long skip) {
        return new Cut(skip, -1);
    }

    boolean isKnown() {
        return linesAbove >= 0;
    }
}
