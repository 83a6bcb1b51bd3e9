package org.atoll.core.internal.elastic;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.atoll.core.internal.partitions.CopyId;
import org.atoll.core.internal.partitions.CopyStore;
import org.atoll.core.internal.partitions.Scratch;

/** The contents of a checkpoint: a recovery point, and then each copy of a partition that it names, in its order. */
final class SavedPoint {
    private SavedPoint() {}

    /** Rank 0 has every copy only after a batch whose vote has asked for a checkpoint. */
    static boolean canWrite(RecoveryPoint point, CopyStore copies) {
        return point.partitionCopies().stream().allMatch(copies::holds);
    }

    static void write(RecoveryPoint point, CopyStore copies, DataOutput out) throws IOException {
        point.write(out);
        Scratch scratch = new Scratch();
        for (CopyId id : point.partitionCopies()) {
            ByteBuffer contents = copies.get(id, scratch.of(id.bytes()));
            out.write(contents.array(), contents.arrayOffset(), id.bytes());
        }
    }

    static RecoveryPoint read(DataInput in, CopyStore copies) throws IOException {
        RecoveryPoint point = RecoveryPoint.read(in);
        Scratch scratch = new Scratch();
        for (CopyId id : point.partitionCopies()) {
            ByteBuffer contents = scratch.of(id.bytes());
            in.readFully(contents.array(), contents.arrayOffset(), id.bytes());
            copies.put(id, contents);
        }
        return point;
    }
}
