package org.atoll.core.internal.partitions;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;

/**
 * One exchange of messages between partitions. Between members, a message is its sender, its receiver, its length and
 * its array.
 *
 * @param <M> the type of the arrays
 */
public final class PartitionMail<M> {
    private static final int HEADING_BYTES = 3 * Integer.BYTES;

    private final Group group;
    private final int[] owners;
    private final List<ByteArrayOutputStream> outgoing;
    private final SortedMap<Integer, SortedMap<Integer, M>> received = new TreeMap<>();

    public PartitionMail(Group group, int[] owners, Collection<Integer> mine) {
        this.group = group;
        this.owners = owners;
        outgoing =
                Stream.generate(ByteArrayOutputStream::new).limit(group.size()).toList();
        mine.forEach(number -> received.put(number, new TreeMap<>()));
    }

    public void send(int from, int to, M message) {
        Objects.requireNonNull(message, "A message must not be null");
        if (to < 0 || to >= owners.length) {
            throw new GroupException("Partition " + from + " has a message for partition " + to
                    + ", but the partitions are 0 to " + (owners.length - 1)
                    + ". Leave out the message of a partition that has no such neighbour");
        } else if (!ArrayBytes.isPrimitiveArray(message)) {
            throw new GroupException("A message between partitions must be a primitive array, not a "
                    + message.getClass().getSimpleName());
        } else if (received.containsKey(to)) {
            deliver(from, to, ArrayBytes.copyOf(message));
            return;
        }
        int bytes = ArrayBytes.size(message) + 1;
        ByteBuffer out = ByteBuffer.allocate(HEADING_BYTES + bytes);
        ArrayBytes.putWithKind(message, out.putInt(from).putInt(to).putInt(bytes));
        outgoing.get(owners[to]).writeBytes(out.array());
    }

    /** A collective. It returns the messages of this member's partitions, by receiver and then by sender. */
    public SortedMap<Integer, SortedMap<Integer, M>> exchange() {
        List<byte[]> sent =
                outgoing.stream().map(ByteArrayOutputStream::toByteArray).toList();
        for (byte[] bytes : group.allToAllBytes(sent)) {
            for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
                deliver(in.getInt(), in.getInt(), ArrayBytes.getWithKind(ArrayBytes.advance(in, in.getInt())));
            }
        }
        return received;
    }

    @SuppressWarnings("unchecked") // All members make the same call, and so send arrays of one type.
    private void deliver(int from, int to, Object message) {
        Objects.requireNonNull(received.get(to)).put(from, (M) message);
    }
}
