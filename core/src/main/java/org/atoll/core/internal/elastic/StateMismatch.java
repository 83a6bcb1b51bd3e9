package org.atoll.core.internal.elastic;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Finds the item in which two members' states differ, from a summary that one of them sends. */
final class StateMismatch {
    private StateMismatch() {}

    static byte[] summary(StateCopy state) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        long[] digests = state.digestOfEachItem();
        out.writeInt(digests.length);
        for (int item = 0; item < digests.length; item++) {
            out.writeUTF(state.parts().get(item).shape());
            out.writeLong(digests[item]);
        }
        return bytes.toByteArray();
    }

    /** Says how this member's state differs from that of another task, if it does. */
    static Optional<String> describe(KeptState kept, StateCopy mine, String other, byte[] summary) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(summary));
        long[] digests = new long[in.readInt()];
        List<String> shapes = new ArrayList<>();
        for (int item = 0; item < digests.length; item++) {
            shapes.add(in.readUTF());
            digests[item] = in.readLong();
        }
        if (!shapes.equals(mine.shapes())) {
            return Optional.of("this task keeps " + mine.shapes() + ", and " + other + " keeps " + shapes);
        }
        int item = Arrays.mismatch(digests, mine.digestOfEachItem());
        if (item < 0) {
            return Optional.empty();
        }
        // A newcomer may not have come to the line that keeps the item.
        String name = item < kept.size() ? kept.item(item).describe() : "a " + shapes.get(item);
        return Optional.of(name + " is not the same here as in " + other);
    }
}
