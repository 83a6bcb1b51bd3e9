package org.atoll.tasks.internal.shards;

import java.util.List;

/** The driver's side of a task's shards. Safe for many threads. */
public interface Assignment {
    /**
     * Returns the numbers of the shards that this task is to hold now, ascending. For a newcomer these are the ones
     * that it will take over, so that it can load them before its first operation asks to join.
     */
    List<Integer> current();

    /** Returns whether the job has any shards. */
    boolean hasInput();

    /** Throws if the task is at a place in its program where its share would be taken for the whole input. */
    default void checkMayRead() {}

    /** Tells the driver what a shard takes in memory, so that it never assigns a task more than fit. */
    void loaded(int shard, long heapBytes);

    /** Sets the bytes that this task can spend on shards. Without a call, it is 70% of the heap. */
    void capacity(long heapBytes);
}
