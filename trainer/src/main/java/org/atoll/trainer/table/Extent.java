package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Where a shard's rows were found to start and end. Those of any file but a text file have only zeros.
 *
 * @param skip as in the {@link Cut} that was tried
 * @param overrun the characters that its last row has after its own lines, which the next shard must skip
 * @param lines those of its rows, and of the header
 */
public record Extent(int shard, boolean startsFile, long skip, long overrun, long lines) {
    /** A refusal after a guess means nothing, until the guess is known to be right. */
    static Extent refused(int shard) {
        return new Extent(shard, false, -1, -1, 0);
    }

    /** Tells whether a reading from a cut could add nothing to the one that found this. */
    public boolean answers(Cut cut) {
        return !isRefused() && (cut.skip() == skip || cut.equals(Cut.AT_FIRST_LINE));
    }

    boolean isRefused() {
        return overrun < 0;
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeInt(shard);
        out.writeBoolean(startsFile);
        out.writeLong(skip);
        out.writeLong(overrun);
        out.writeLong(lines);
    }

    static Extent readFrom(DataInput in) throws IOException {
        return new Extent(in.readInt(), in.readBoolean(), in.readLong(), in.readLong(), in.readLong());
    }
}
