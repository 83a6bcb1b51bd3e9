package org.atoll.core.internal.elastic;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Optional;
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

    /** Returns nothing if this member lacks a copy. */
    static Optional<SavedState> toState(RecoveryPoint point, CopyStore copies) {
        if (!canWrite(point, copies)) {
            return Optional.empty();
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(point, copies, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.of(new SavedState(point.position().call(), point.step(), bytes.toByteArray()));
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
