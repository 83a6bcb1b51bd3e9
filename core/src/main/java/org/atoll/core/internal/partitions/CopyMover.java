package org.atoll.core.internal.partitions;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import org.atoll.core.internal.partitions.Replication.Transfer;
import org.atoll.operators.Group;
import org.atoll.operators.Slice;

/** Carries out transfers between the members' stores, with one copy in memory for each direction. */
public final class CopyMover {
    /** What this member sends to the rank so many places ahead, and receives from the one as many behind. */
    private record Shift(Queue<CopyId> outgoing, Queue<CopyId> incoming) {}

    private final CopyStore store;
    private final Scratch outgoing;
    private final Scratch incoming = new Scratch();

    public CopyMover(CopyStore store, Scratch outgoing) {
        this.store = store;
        this.outgoing = outgoing;
    }

    /** All members pass the same transfers. They take the shifts in one order, so no two wait for each other. */
    public void move(Group group, List<Transfer> transfers) throws IOException {
        int rank = group.rank();
        int size = group.size();
        SortedMap<Integer, Shift> shifts = new TreeMap<>();
        for (Transfer transfer : transfers) {
            if (transfer.from() == rank || transfer.to() == rank) {
                Shift shift = shifts.computeIfAbsent(
                        Math.floorMod(transfer.to() - transfer.from(), size),
                        places -> new Shift(new ArrayDeque<>(), new ArrayDeque<>()));
                (transfer.from() == rank ? shift.outgoing : shift.incoming).add(transfer.id());
            }
        }
        for (Map.Entry<Integer, Shift> shift : shifts.entrySet()) {
            move(group, shift.getValue(), (rank + shift.getKey()) % size, Math.floorMod(rank - shift.getKey(), size));
        }
    }

    private void move(Group group, Shift shift, int to, int from) throws IOException {
        while (!shift.outgoing.isEmpty() || !shift.incoming.isEmpty()) {
            CopyId sent = shift.outgoing.poll();
            CopyId awaited = shift.incoming.poll();
            ByteBuffer out = sent == null ? outgoing.of(0) : store.get(sent, outgoing.of(sent.bytes()));
            ByteBuffer in = incoming.of(awaited == null ? 0 : awaited.bytes());
            group.sendReceive(
                    slice(out),
                    sent == null ? Group.NO_MEMBER : to,
                    slice(in),
                    awaited == null ? Group.NO_MEMBER : from);
            if (awaited != null) {
                store.put(awaited, in);
            }
        }
    }

    private static Slice<byte[]> slice(ByteBuffer buffer) {
        return Slice.of(buffer.array()).range(buffer.arrayOffset(), buffer.limit());
    }
}
