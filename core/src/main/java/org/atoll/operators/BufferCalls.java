package org.atoll.operators;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/**
 * A {@link Group}'s calls on NIO buffers. Each covers the elements from a buffer's position to its limit, and changes
 * neither. The group's other calls take a buffer as a {@link Slice}. Members need not use the same kind of memory. Over
 * TCP, a direct {@code ByteBuffer} saves a copy.
 */
public interface BufferCalls {
    /** See {@link Group#broadcast(Slice, int)}. */
    <A> void broadcast(Slice<A> values, int root);

    /** See {@link Group#reduce(Slice, Op, int)}. */
    <A> void reduce(Slice<A> values, Op op, int root);

    /** See {@link Group#allReduce(Slice, Op)}. */
    <A> void allReduce(Slice<A> values, Op op);

    /**
     * Returns a vector of zeros that {@code broadcast}, {@code reduce} and {@code allReduce} need not copy: the members
     * of one host read it in place, and so does a socket. It is no collective, and the vector outlasts views.
     *
     * <p>Pass the returned buffer itself, because a {@code slice()} or {@code duplicate()} of it is copied between
     * members. So is a vector under 32 KiB, a task's vectors beyond 1,024, and one for which {@code /dev/shm} has no
     * room. Those lie in ordinary direct memory.
     *
     * @throws IllegalArgumentException if the length is negative, or the vector would take 2 GiB or more
     * @see #free
     */
    DoubleBuffer allocateDoubles(int length);

    /** Returns a vector, as {@link #allocateDoubles} does. */
    FloatBuffer allocateFloats(int length);

    /** Returns a vector, as {@link #allocateDoubles} does. */
    LongBuffer allocateLongs(int length);

    /** Returns a vector, as {@link #allocateDoubles} does. */
    IntBuffer allocateInts(int length);

    /** Returns a vector, as {@link #allocateDoubles} does. Its byte order is little-endian. */
    ByteBuffer allocateBytes(int length);

    /**
     * Gives back the memory of an allocated vector, which otherwise lasts as long as the task. Neither it nor any view
     * of it may be used afterwards. The memory is not given back at once if the vector's last call failed.
     *
     * @throws IllegalArgumentException if it is not the very buffer that an {@code allocate} method returned, or is
     *     freed already
     * @throws GroupException if a call is open on it, or on any direct buffer that is not an allocated vector
     */
    void free(Buffer vector);

    /** Broadcasts what remains in a buffer. */
    default void broadcast(DoubleBuffer values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default void broadcast(FloatBuffer values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default void broadcast(LongBuffer values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default void broadcast(IntBuffer values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Broadcasts what remains in a buffer. */
    default void broadcast(ByteBuffer values, int root) {
        broadcast(Slice.of(values), root);
    }

    /** Reduces what remains in a buffer. */
    default void reduce(DoubleBuffer values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default void reduce(FloatBuffer values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default void reduce(LongBuffer values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default void reduce(IntBuffer values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer. */
    default void reduce(ByteBuffer values, Op op, int root) {
        reduce(Slice.of(values), op, root);
    }

    /** Reduces what remains in a buffer, for every member. */
    default void allReduce(DoubleBuffer values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default void allReduce(FloatBuffer values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default void allReduce(LongBuffer values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default void allReduce(IntBuffer values, Op op) {
        allReduce(Slice.of(values), op);
    }

    /** Reduces what remains in a buffer, for every member. */
    default void allReduce(ByteBuffer values, Op op) {
        allReduce(Slice.of(values), op);
    }
}
