package org.atoll.operators;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.IntFunction;

/**
 * Runs a program's steps on a {@link Group}, and carries on when members die, join or leave. A task has it injected,
 * and uses it from one thread.
 *
 * <pre>{@code
 * elastic.keep(model);
 * elastic.run(step -> {
 *     Sums gradient = gradient(model, shards.load(Rows.class, Rows::read));
 *     group.allReduce(gradient);
 *     descend(model, gradient);
 *     return step < 999;
 * });
 * elastic.once(() -> save(model));
 * }</pre>
 *
 * <p>All members make the same calls in the same order. A task that joins later runs from the top too: the calls that
 * the others have finished return at once, with the state that they left. So collectives, and the question of which
 * shards a task holds, belong inside a step, and whatever one step leaves for the next must be kept. Only the states
 * of the latest calls are remembered, so keep what a later call needs from an earlier one too.
 *
 * <p>After a change of members, and on resuming a checkpoint, the members first run the last finished step again. If
 * its outcome differs, the program has state that is not kept, and the job starts again from the top or fails. The
 * repeated step reports no lines, figures or counts. If the members change in the first step of a later {@code run},
 * they repeat the last step of the run before it, and run the new step twice.
 */
public interface Elastic {
    /** One step of a program. It may be cut short and repeated, on other members and with other shards. */
    @FunctionalInterface
    interface Step {
        /**
         * Returns whether another step follows, which must be the same on all members. The step lasts until the async
         * calls that it has begun have ended, and their futures' callbacks have run.
         */
        boolean run(long step) throws Exception;
    }

    /** Work for a single member. */
    @FunctionalInterface
    interface Action {
        /** Does the work. It calls no collective, and reads no shards. */
        void run() throws Exception;
    }

    /** Writes an object's state. Equal states must give equal bytes. */
    @FunctionalInterface
    interface Writer {
        /** Writes all that the {@link Reader} needs. */
        void write(DataOutput out) throws IOException;
    }

    /** Puts an object back into a state. */
    @FunctionalInterface
    interface Reader {
        /** Replaces the contents with what the {@link Writer} wrote, on this member or on another. */
        void read(DataInput in) throws IOException;
    }

    /** Adds an array of up to 2 GiB to the state, which must be equal on all members between steps. */
    void keep(double[] values);

    /** Adds an array to the state. */
    void keep(float[] values);

    /** Adds an array to the state. */
    void keep(long[] values);

    /** Adds an array to the state. */
    void keep(int[] values);

    /** Adds an array to the state. */
    void keep(short[] values);

    /** Adds an array to the state. */
    void keep(char[] values);

    /** Adds an array to the state. */
    void keep(byte[] values);

    /** Adds an array to the state. */
    void keep(boolean[] values);

    /** Adds a matrix to the state. Its rows may differ in length, but each keeps the length that it has now. */
    void keep(double[][] rows);

    /**
     * Adds state that no member holds whole. All members make this call, outside any step.
     *
     * @param initial gives a partition's first value, a primitive array of up to 2 GiB. It is called on whichever
     *     member needs that value, maybe more than once, so it must give an equal new array each time
     */
    <T> Partitions<T> partitions(int count, IntFunction<T> initial);

    /** Does the same for partitions that are objects. */
    <T> Partitions<T> partitions(
            int count, IntFunction<T> initial, Partitions.Writer<T> writer, Partitions.Reader<T> reader);

    /** Adds an object to the state. The writer is called after every step. */
    void keep(Writer writer, Reader reader);

    /**
     * Says that the steps are meant to depend on the members or on chance, so that a repeated step may have another
     * outcome. A recovery is then not checked. Every member calls it before its first {@code run} or {@code once}.
     */
    void declareNondeterministic();

    /**
     * Runs steps, from 0 until one returns false. Each takes effect once: after a loss the state goes back, in place,
     * to the start of the step, and the step is repeated. It returns with the same state on every member.
     *
     * @throws GroupException if the members' calls, states or answers differ
     * @throws Exception whatever a step throws, other than {@link ViewChangedException}
     */
    void run(Step step) throws Exception;

    /**
     * Has one member do something, once all have come this far, and returns when it is done. If that member dies before
     * another has heard that it is done, another does it, so it should be safe to repeat.
     *
     * <p>Outside a step, what it changes in the state reaches all members. Inside a step it must not change the state,
     * and is not done again when the step is repeated.
     */
    void once(Action action) throws Exception;
}
