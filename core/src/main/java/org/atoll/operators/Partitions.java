package org.atoll.operators;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;

/**
 * State that no member holds whole. {@link Elastic} places the partitions, moves them when the members change, takes
 * them back after a loss, and saves them in its checkpoints. Their number is the program's, so nothing depends on the
 * number of workers. Use them only inside a step, and from the step's thread.
 *
 * <pre>{@code
 * Partitions<double[]> strips = elastic.partitions(64, number -> initialStrip(number));
 * elastic.run(step -> {
 *     strips.exchange((number, strip) -> edgesForNeighbours(number, strip))
 *             .forEach((number, halos) -> relax(strips.get(number), halos));
 *     return step < 999;
 * });
 * }</pre>
 *
 * <p>If a program has several sets of one count, the partitions of one number are on one member.
 *
 * @param <T> the value of a partition
 */
public interface Partitions<T> {
    /** The most partitions in a set. */
    int MAX_COUNT = 65_536;

    /** Writes a partition that is an object. Equal values must give equal bytes. */
    @FunctionalInterface
    interface Writer<T> {
        /** Writes all that the {@link Reader} needs. */
        void write(T partition, DataOutput out) throws IOException;
    }

    /** Makes a partition that is an object. */
    @FunctionalInterface
    interface Reader<T> {
        /** Returns a new object from what the {@link Writer} wrote, on this member or on another. */
        T read(DataInput in) throws IOException;
    }

    /** Says what a partition sends. */
    @FunctionalInterface
    interface Sender<T, M> {
        /** Returns its messages, by the number of the partition that is to get each. */
        Map<Integer, M> messagesOf(int number, T partition);
    }

    /** Returns the number of partitions on all members together. */
    int count();

    /**
     * Returns this member's partitions by number. A step may change a value in place, or put a new one under the same
     * number. Ask again in each step, because a recovery replaces the values.
     *
     * @throws GroupException outside a step, and in the action of {@code once}
     */
    SortedMap<Integer, T> mine();

    /**
     * Returns one of this member's partitions.
     *
     * @throws GroupException if another member has it
     */
    default T get(int number) {
        T partition = mine().get(number);
        if (partition == null) {
            throw new GroupException("Partition " + number + " is not among this member's. Work on those of mine(), and"
                    + " get what you need of the others with exchange()");
        }
        return partition;
    }

    /** Returns the rank that has a partition in this step, so that members can send it what they have read. */
    int owner(int number);

    /**
     * Sends messages from partition to partition, wherever they are. All members call it, even those with no partition.
     * A message is a primitive array, which is copied as soon as the sender has returned it.
     *
     * @return for each of this member's partitions, what it has been sent, by the sender's number
     */
    <M> SortedMap<Integer, SortedMap<Integer, M>> exchange(Sender<T, M> sender);
}
