package org.atoll.operators;

/** Collectives over one view of a job's tasks, in place on primitive arrays. */
public interface Group {
    /** Returns this task's place in the current view, from 0. */
    int rank();

    /** Returns the number of members in the current view. */
    int size();

    /** Moves this task to the next view, newcomers included. The program then restores its own state. */
    void rejoin();

    /** Returns once every member has called it. */
    void barrier();

    /** Copies the root's values to every member. */
    void broadcast(double[] values, int root);

    /** Combines every member's values into the root's. */
    void reduce(double[] values, Op op, int root);

    /** Combines every member's values, and gives each member the same bits. */
    void allReduce(double[] values, Op op);
}
