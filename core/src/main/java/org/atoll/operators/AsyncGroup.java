package org.atoll.operators;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a {@link Group} in the form that returns at once. They go on while the program computes, overlap one
 * another and blocking calls, and give the same bits as those.
 *
 * <pre>{@code
 * CompletableFuture<Void> sum = group.async().allReduce(lastLayer, Op.SUM);
 * backpropagate(firstLayer);
 * sum.join();
 * }</pre>
 *
 * <p>All members start a group's collectives in the same order, and an async one matches only an async one. A call's
 * arrays belong to it until its future is complete. Bad arguments are thrown at once; any other failure completes every
 * open future with the exception that a blocking call would throw. A call cannot be cancelled.
 *
 * <p>Calls of different groups need no common order, and one that waits for a late member holds up no other. The
 * operation timeout counts from the start of a call. A call throws {@link GroupException} if it uses the values of an
 * open call and either overwrites them. A task's return waits for its open collectives and their callbacks.
 *
 * <p>Callbacks run on a thread of Atoll's, or on one that waits for the future, and never hold up other calls. They may
 * call the group only while no other thread does. The program must take a callback's exception, by joining the future
 * that the callback returned or by giving it a handler. Otherwise the step of {@link Elastic} fails, or else the task's
 * return does.
 */
public interface AsyncGroup {
    /** How many calls a task may have open, in its group and all sub-groups. One more waits until one has ended. */
    int MAX_OPEN_CALLS = 256;

    /** Starts a {@link Group#barrier}. */
    CompletableFuture<Void> barrier();

    /** Starts {@link Group#broadcast(Slice, int)}. */
    <A> CompletableFuture<Void> broadcast(Slice<A> values, int root);

    /** Broadcasts a whole array. */
    default CompletableFuture<Void> broadcast(double[] values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default CompletableFuture<Void> broadcast(float[] values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default CompletableFuture<Void> broadcast(long[] values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default CompletableFuture<Void> broadcast(int[] values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts a whole array. */
    default CompletableFuture<Void> broadcast(byte[] values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default CompletableFuture<Void> broadcast(DoubleBuffer values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default CompletableFuture<Void> broadcast(FloatBuffer values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default CompletableFuture<Void> broadcast(LongBuffer values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default CompletableFuture<Void> broadcast(IntBuffer values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default CompletableFuture<Void> broadcast(ByteBuffer values, int root) {
        return broadcast(Slice.of(values), root);
    }

    /** Starts {@link Group#reduce(Slice, Op, int)}. */
    <A> CompletableFuture<Void> reduce(Slice<A> values, Op op, int root);

    /** Reduces a whole array. */
    default CompletableFuture<Void> reduce(double[] values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default CompletableFuture<Void> reduce(float[] values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default CompletableFuture<Void> reduce(long[] values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default CompletableFuture<Void> reduce(int[] values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces a whole array. */
    default CompletableFuture<Void> reduce(byte[] values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default CompletableFuture<Void> reduce(DoubleBuffer values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default CompletableFuture<Void> reduce(FloatBuffer values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default CompletableFuture<Void> reduce(LongBuffer values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default CompletableFuture<Void> reduce(IntBuffer values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default CompletableFuture<Void> reduce(ByteBuffer values, Op op, int root) {
        return reduce(Slice.of(values), op, root);
    }

    /** Starts {@link Group#allReduce(Slice, Op)}. */
    <A> CompletableFuture<Void> allReduce(Slice<A> values, Op op);

    /** Reduces a whole array, for every member. */
    default CompletableFuture<Void> allReduce(double[] values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default CompletableFuture<Void> allReduce(float[] values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default CompletableFuture<Void> allReduce(long[] values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default CompletableFuture<Void> allReduce(int[] values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces a whole array, for every member. */
    default CompletableFuture<Void> allReduce(byte[] values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default CompletableFuture<Void> allReduce(DoubleBuffer values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default CompletableFuture<Void> allReduce(FloatBuffer values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default CompletableFuture<Void> allReduce(LongBuffer values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default CompletableFuture<Void> allReduce(IntBuffer values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default CompletableFuture<Void> allReduce(ByteBuffer values, Op op) {
        return allReduce(Slice.of(values), op);
    }

    /** Starts {@link Group#allReduce(Sums)}. */
    CompletableFuture<Void> allReduce(Sums sums);

    /** Starts {@link Group#scan(Slice, Op)}. */
    <A> CompletableFuture<Void> scan(Slice<A> values, Op op);

    /** Scans a whole array. */
    default CompletableFuture<Void> scan(double[] values, Op op) {
        return scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default CompletableFuture<Void> scan(float[] values, Op op) {
        return scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default CompletableFuture<Void> scan(long[] values, Op op) {
        return scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default CompletableFuture<Void> scan(int[] values, Op op) {
        return scan(Slice.of(values), op);
    }

    /** Scans a whole array. */
    default CompletableFuture<Void> scan(byte[] values, Op op) {
        return scan(Slice.of(values), op);
    }

    /** Starts {@link Group#scatter(Slice, Slice, int)}. */
    <A> CompletableFuture<Void> scatter(@Nullable Slice<A> all, Slice<A> mine, int root);

    /** Scatters a whole array, in even blocks. */
    default CompletableFuture<Void> scatter(double @Nullable [] all, double[] mine, int root) {
        return scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default CompletableFuture<Void> scatter(float @Nullable [] all, float[] mine, int root) {
        return scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default CompletableFuture<Void> scatter(long @Nullable [] all, long[] mine, int root) {
        return scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default CompletableFuture<Void> scatter(int @Nullable [] all, int[] mine, int root) {
        return scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Scatters a whole array, in even blocks. */
    default CompletableFuture<Void> scatter(byte @Nullable [] all, byte[] mine, int root) {
        return scatter(all == null ? null : Slice.of(all), Slice.of(mine), root);
    }

    /** Starts {@link Group#gather(Slice, Slice, int)}. */
    <A> CompletableFuture<Void> gather(Slice<A> mine, @Nullable Slice<A> all, int root);

    /** Gathers into a whole array, in even blocks. */
    default CompletableFuture<Void> gather(double[] mine, double @Nullable [] all, int root) {
        return gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default CompletableFuture<Void> gather(float[] mine, float @Nullable [] all, int root) {
        return gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default CompletableFuture<Void> gather(long[] mine, long @Nullable [] all, int root) {
        return gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default CompletableFuture<Void> gather(int[] mine, int @Nullable [] all, int root) {
        return gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Gathers into a whole array, in even blocks. */
    default CompletableFuture<Void> gather(byte[] mine, byte @Nullable [] all, int root) {
        return gather(Slice.of(mine), all == null ? null : Slice.of(all), root);
    }

    /** Starts {@link Group#allGather(Slice, Slice)}. */
    <A> CompletableFuture<Void> allGather(Slice<A> mine, Slice<A> all);

    /** Gathers into a whole array, in even blocks, for every member. */
    default CompletableFuture<Void> allGather(double[] mine, double[] all) {
        return allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default CompletableFuture<Void> allGather(float[] mine, float[] all) {
        return allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default CompletableFuture<Void> allGather(long[] mine, long[] all) {
        return allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default CompletableFuture<Void> allGather(int[] mine, int[] all) {
        return allGather(Slice.of(mine), Slice.of(all));
    }

    /** Gathers into a whole array, in even blocks, for every member. */
    default CompletableFuture<Void> allGather(byte[] mine, byte[] all) {
        return allGather(Slice.of(mine), Slice.of(all));
    }

    /** Starts {@link Group#reduceScatter(Slice, Slice, Op)}. */
    <A> CompletableFuture<Void> reduceScatter(Slice<A> all, Slice<A> mine, Op op);

    /** Reduces a whole array, and scatters it in even blocks. */
    default CompletableFuture<Void> reduceScatter(double[] all, double[] mine, Op op) {
        return reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default CompletableFuture<Void> reduceScatter(float[] all, float[] mine, Op op) {
        return reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default CompletableFuture<Void> reduceScatter(long[] all, long[] mine, Op op) {
        return reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default CompletableFuture<Void> reduceScatter(int[] all, int[] mine, Op op) {
        return reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Reduces a whole array, and scatters it in even blocks. */
    default CompletableFuture<Void> reduceScatter(byte[] all, byte[] mine, Op op) {
        return reduceScatter(Slice.of(all), Slice.of(mine), op);
    }

    /** Starts {@link Group#allToAll(Slice, Slice)}. */
    <A> CompletableFuture<Void> allToAll(Slice<A> outgoing, Slice<A> incoming);

    /** Exchanges the even blocks of whole arrays. */
    default CompletableFuture<Void> allToAll(double[] outgoing, double[] incoming) {
        return allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default CompletableFuture<Void> allToAll(float[] outgoing, float[] incoming) {
        return allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default CompletableFuture<Void> allToAll(long[] outgoing, long[] incoming) {
        return allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default CompletableFuture<Void> allToAll(int[] outgoing, int[] incoming) {
        return allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Exchanges the even blocks of whole arrays. */
    default CompletableFuture<Void> allToAll(byte[] outgoing, byte[] incoming) {
        return allToAll(Slice.of(outgoing), Slice.of(incoming));
    }

    /** Starts {@link Group#send(Slice, int, int)}. */
    <A> CompletableFuture<Void> send(Slice<A> values, int to, int tag);

    /** Sends a whole array, with a tag. */
    default CompletableFuture<Void> send(double[] values, int to, int tag) {
        return send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default CompletableFuture<Void> send(float[] values, int to, int tag) {
        return send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default CompletableFuture<Void> send(long[] values, int to, int tag) {
        return send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default CompletableFuture<Void> send(int[] values, int to, int tag) {
        return send(Slice.of(values), to, tag);
    }

    /** Sends a whole array, with a tag. */
    default CompletableFuture<Void> send(byte[] values, int to, int tag) {
        return send(Slice.of(values), to, tag);
    }

    /** Starts {@link Group#receive(Slice, int, int)}. */
    <A> CompletableFuture<Integer> receive(Slice<A> values, int from, int tag);

    /** Fills a whole array from a message with a tag. */
    default CompletableFuture<Integer> receive(double[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default CompletableFuture<Integer> receive(float[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default CompletableFuture<Integer> receive(long[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default CompletableFuture<Integer> receive(int[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }

    /** Fills a whole array from a message with a tag. */
    default CompletableFuture<Integer> receive(byte[] values, int from, int tag) {
        return receive(Slice.of(values), from, tag);
    }
}
