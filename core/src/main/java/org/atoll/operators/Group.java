package org.atoll.operators;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Collectives over one view of a job's tasks, in place on primitive arrays and NIO buffers. A task has it injected.
 *
 * <p>All members make the same calls in the same order, each from one thread at a time. Calls that differ in operation,
 * type, length or root end in a {@link GroupException} that names both sides. A call returns the whole result for its
 * view, or throws {@link ViewChangedException}. Values are combined in an order that the view, the topology and the
 * call decide, and never timing. A member that only sends, such as the root of a short broadcast, may return before a
 * difference between the calls is found.
 *
 * <p>Some collectives take a slice with one block for each member, in rank order: see {@link Slice#split}.
 */
public interface Group extends BufferCalls {
    /** In place of a rank, lets a receive with a tag take its message from whichever member sends one first. */
    int ANY_MEMBER = Integer.MIN_VALUE;

    /**
     * In place of a rank, makes a send or a receive do nothing, as {@code MPI_PROC_NULL} does. It is the neighbour
     * beyond the edge of a grid.
     */
    int NO_MEMBER = Integer.MIN_VALUE + 1;

    /** The most bytes, of all senders together, in a call whose lengths only the senders know: 1 GiB. */
    int MAX_BYTES = 1 << 30;

    /** Returns this task's place in the current view, from 0. */
    int rank();

    /** Returns the number of members in the current view. */
    int size();

    /** Returns the current view's number, which is the same on all its members and rises with each change. */
    int view();

    /** Returns the task id of each member of the current view, in rank order. */
    List<String> members();

    /**
     * Moves this task to the next view, newcomers included. The program then restores its own state. The last view's
     * open calls fail first, and none of them touches its arrays afterwards.
     *
     * @throws IllegalStateException on a sub-group, which belongs to one view
     */
    void rejoin();

    /**
     * Returns the sub-group of the members that pass the same color, ranked by key and then by their rank here. It is a
     * collective, as {@code MPI_Comm_split} is, and every {@code int} is a color.
     *
     * <p>A sub-group has all the calls of a group but {@link #rejoin}, ends with the view, and need not be closed. Two
     * members make their blocking calls in the same order across all the groups that they share.
     */
    Group split(int color, int key);

    /** Returns this group's calls in the form that returns at once. */
    AsyncGroup async();

    /** Returns once every member has called it. */
    void barrier();

    /** Copies the root's values to every member. */
    @Override
    <A> void broadcast(Slice<A> values, int root);

    /** Broadcasts a whole array. */
    default void broadcast(double[] values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default void broadcast(float[] values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default void broadcast(long[] values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default void broadcast(int[] values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default void broadcast(byte[] values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Combines every member's values into the root's. The others' values do not change. */
    @Override
    <A> void reduce(Slice<A> values, Op op, int root);

    /** Reduces a whole array. */
    default void reduce(double[] values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default void reduce(float[] values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default void reduce(long[] values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default void reduce(int[] values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default void reduce(byte[] values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Combines every member's values, and gives each member the same bits. */
    @Override
    <A> void allReduce(Slice<A> values, Op op);

    /** Reduces a whole array, for every member. */
    default void allReduce(double[] values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default void allReduce(float[] values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default void allReduce(long[] values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default void allReduce(int[] values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default void allReduce(byte[] values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /**
     * Gives each member the sums of all members' terms. If the view changes meanwhile, the sums are lost.
     *
     * @throws GroupException if two members' sums hold the result of the same earlier {@code allReduce}
     */
    void allReduce(Sums sums);

    /**
     * Adds up all members' terms for each key, and returns the totals of this member's share of the keys. Each key ends
     * on one member, which depends only on the key and on {@link #size}. The sums that are passed do not change.
     */
    <K extends Comparable<K>> SortedMap<K, Double> sumByKey(KeyedSums<K> sums);

    /**
     * Gives each member the least or the greatest of all members' values at each place, and the index that came with
     * it. Among equal values the lowest index wins. Any NaN wins over every number, and -0.0 is less than 0.0.
     *
     * @param indices one for each value, such as the number of the row that it came from
     * @param op {@link Op#MIN} or {@link Op#MAX}
     */
    void allReduceWithIndex(double[] values, long[] indices, Op op);

    /** Does {@link #allReduceWithIndex(double[], long[], Op)} for integers. */
    void allReduceWithIndex(long[] values, long[] indices, Op op);

    /** Gives each member the combined values of the ranks up to and including its own. */
    <A> void scan(Slice<A> values, Op op);

    /** Scans a whole array. */
    default void scan(double[] values, Op op) {
        scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default void scan(float[] values, Op op) {
        scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default void scan(long[] values, Op op) {
        scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default void scan(int[] values, Op op) {
        scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default void scan(byte[] values, Op op) {
        scan(Slice.of(values), op);
    }

    /**
     * Sends each member its block of the root's values.
     *
     * @param all read at the root; the others may pass null
     * @param mine as long as this member's block; at the root it may be that very block
     */
    <A> void scatter(@Nullable Slice<A> all, Slice<A> mine, int root);

    /** Scatters a whole array, in even blocks. */
    default void scatter(double @Nullable [] all, double[] mine, int root) {
        scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default void scatter(float @Nullable [] all, float[] mine, int root) {
        scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default void scatter(long @Nullable [] all, long[] mine, int root) {
        scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default void scatter(int @Nullable [] all, int[] mine, int root) {
        scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default void scatter(byte @Nullable [] all, byte[] mine, int root) {
        scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /**
     * Collects a block from each member at the root.
     *
     * @param mine as long as this member's block; at the root it may be that very block
     * @param all filled at the root; the others may pass null
     */
    <A> void gather(Slice<A> mine, @Nullable Slice<A> all, int root);

    /** Gathers into a whole array, in even blocks. */
    default void gather(double[] mine, double @Nullable [] all, int root) {
        gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default void gather(float[] mine, float @Nullable [] all, int root) {
        gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default void gather(long[] mine, long @Nullable [] all, int root) {
        gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default void gather(int[] mine, int @Nullable [] all, int root) {
        gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default void gather(byte[] mine, byte @Nullable [] all, int root) {
        gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /**
     * Collects a block from each member at every member.
     *
     * @param mine as long as this member's block, and may be that very block
     * @param all split in the same way on every member
     */
    <A> void allGather(Slice<A> mine, Slice<A> all);

    /** Gathers into a whole array, in even blocks, for every member. */
    default void allGather(double[] mine, double[] all) {
        allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default void allGather(float[] mine, float[] all) {
        allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default void allGather(long[] mine, long[] all) {
        allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default void allGather(int[] mine, int[] all) {
        allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default void allGather(byte[] mine, byte[] all) {
        allGather(Slice.of(mine), Slice.of(all));
    }

    /**
     * Combines every member's values, and gives each member one block of the result.
     *
     * @param all split in the same way on every member; it does not change, except where it is {@code mine}
     * @param mine as long as this member's block, and may be that very block
     */
    <A> void reduceScatter(Slice<A> all, Slice<A> mine, Op op);

    /** Reduces a whole array, and scatters it in even blocks. */
    default void reduceScatter(double[] all, double[] mine, Op op) {
        reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default void reduceScatter(float[] all, float[] mine, Op op) {
        reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default void reduceScatter(long[] all, long[] mine, Op op) {
        reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default void reduceScatter(int[] all, int[] mine, Op op) {
        reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default void reduceScatter(byte[] all, byte[] mine, Op op) {
        reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /**
     * Sends block {@code r} of {@code outgoing} to rank {@code r}, and fills block {@code r} of {@code incoming} from
     * it. The two may be the same slice.
     */
    <A> void allToAll(Slice<A> outgoing, Slice<A> incoming);

    /** Exchanges the even blocks of whole arrays. */
    default void allToAll(double[] outgoing, double[] incoming) {
        allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default void allToAll(float[] outgoing, float[] incoming) {
        allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default void allToAll(long[] outgoing, long[] incoming) {
        allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default void allToAll(int[] outgoing, int[] incoming) {
        allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default void allToAll(byte[] outgoing, byte[] incoming) {
        allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /**
     * Sends values to another member, whose next call that involves this one must be the matching receive. It may wait
     * for that receive, so members that send to each other, or round a ring, use {@link #sendReceive}.
     */
    <A> void send(Slice<A> values, int to);

    /** Sends a whole array. */
    default void send(double[] values, int to) {
        send(Slice.of(values), to);
    }

    /** Sends a whole array. */
    default void send(float[] values, int to) {
        send(Slice.of(values), to);
    }

    /** Sends a whole array. */
    default void send(long[] values, int to) {
        send(Slice.of(values), to);
    }

    /** Sends a whole array. */
    default void send(int[] values, int to) {
        send(Slice.of(values), to);
    }

    /** Sends a whole array. */
    default void send(byte[] values, int to) {
        send(Slice.of(values), to);
    }

    /** Fills the slice with what another member sends, which must have the same type and length. */
    <A> void receive(Slice<A> values, int from);

    /** Fills a whole array. */
    default void receive(double[] values, int from) {
        receive(Slice.of(values), from);
    }

    /** Fills a whole array. */
    default void receive(float[] values, int from) {
        receive(Slice.of(values), from);
    }

    /** Fills a whole array. */
    default void receive(long[] values, int from) {
        receive(Slice.of(values), from);
    }

    /** Fills a whole array. */
    default void receive(int[] values, int from) {
        receive(Slice.of(values), from);
    }

    /** Fills a whole array. */
    default void receive(byte[] values, int from) {
        receive(Slice.of(values), from);
    }

    /** Sends and receives at the same time. The two may be the same slice. */
    <A> void sendReceive(Slice<A> outgoing, int to, Slice<A> incoming, int from);

    /** Sends a whole array, and fills one. */
    default void sendReceive(double[] outgoing, int to, double[] incoming, int from) {
        sendReceive(Slice.of(outgoing), to, Slice.of(incoming), from);
    }

    /** Sends a whole array, and fills one. */
    default void sendReceive(float[] outgoing, int to, float[] incoming, int from) {
        sendReceive(Slice.of(outgoing), to, Slice.of(incoming), from);
    }

    /** Sends a whole array, and fills one. */
    default void sendReceive(long[] outgoing, int to, long[] incoming, int from) {
        sendReceive(Slice.of(outgoing), to, Slice.of(incoming), from);
    }

    /** Sends a whole array, and fills one. */
    default void sendReceive(int[] outgoing, int to, int[] incoming, int from) {
        sendReceive(Slice.of(outgoing), to, Slice.of(incoming), from);
    }

    /** Sends a whole array, and fills one. */
    default void sendReceive(byte[] outgoing, int to, byte[] incoming, int from) {
        sendReceive(Slice.of(outgoing), to, Slice.of(incoming), from);
    }

    /**
     * Sends values to another member's receive with the same tag. Neither other tags nor collectives hold it up. A
     * short message is set aside by the receiver, and a long one waits for its receive.
     *
     * @param tag 0 or more
     */
    <A> void send(Slice<A> values, int to, int tag);

    /** Sends a whole array, with a tag. */
    default void send(double[] values, int to, int tag) {
        send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default void send(float[] values, int to, int tag) {
        send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default void send(long[] values, int to, int tag) {
        send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default void send(int[] values, int to, int tag) {
        send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default void send(byte[] values, int to, int tag) {
        send(Slice.of(values), to, tag);
    }

    /**
     * Fills the slice with the oldest message that has this tag, which must have the same type and length.
     *
     * @param from a rank, {@link #ANY_MEMBER} or {@link #NO_MEMBER}
     * @return the sender's rank, or {@link #NO_MEMBER} if that was asked for
     */
    <A> int receive(Slice<A> values, int from, int tag);

    /** Fills a whole array from a message with a tag. */
    default int receive(double[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default int receive(float[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default int receive(long[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default int receive(int[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default int receive(byte[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /**
     * Returns the root's bytes, whose length the others need not know, up to {@link #MAX_BYTES}.
     *
     * @param bytes read at the root, which gets the same array back; the others may pass null
     */
    byte[] broadcastBytes(byte @Nullable [] bytes, int root);

    /** Returns every member's bytes at the root, in rank order, and an empty list elsewhere. The lengths may differ. */
    List<byte[]> gatherBytes(byte[] mine, int root);

    /** Returns every member's bytes, in rank order. The lengths may differ. */
    List<byte[]> allGatherBytes(byte[] mine);

    /**
     * Sends array {@code r} to rank {@code r}, and returns a new array from each member, in rank order. Only the
     * senders need know the lengths. A member receives at most {@link #MAX_BYTES} in all.
     */
    List<byte[]> allToAllBytes(List<byte[]> outgoing);

    /**
     * Returns a copy of the root's object, made by Java serialization. It is read with the thread's context class
     * loader and the JVM's serial filter.
     *
     * @param value read at the root; the others may pass null
     * @throws IllegalArgumentException if the root's object cannot be serialized
     */
    default <T> T broadcastObject(@Nullable T value, int root) {
        return SerialForm.read(broadcastBytes(root == rank() ? SerialForm.write(value) : null, root));
    }

    /** Returns a copy of every member's object at the root, in rank order, and an empty list elsewhere. */
    default <T> List<T> gatherObjects(T mine, int root) {
        return SerialForm.readAll(gatherBytes(SerialForm.write(mine), root));
    }

    /** Returns a copy of every member's object, in rank order. */
    default <T> List<T> allGatherObjects(T mine) {
        return SerialForm.readAll(allGatherBytes(SerialForm.write(mine)));
    }

    /** Sends object {@code r} to rank {@code r}, and returns a copy of an object from each member, in rank order. */
    default <T> List<T> allToAllObjects(List<? extends T> outgoing) {
        return SerialForm.readAll(
                allToAllBytes(outgoing.stream().map(SerialForm::write).toList()));
    }
}
