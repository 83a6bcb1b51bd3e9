package org.atoll.core.internal.collective;

import java.util.function.IntFunction;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link Schedule} posts at most one message each way. Both move at once, and the step ends when both are done.
 * A sent message is done when the link has taken it.
 *
 * <p>A step may receive into the very range that it sends: no element is overwritten before it has gone out.
 */
public interface ScheduleStep<A> {
    void send(int rank, A array, int from, int count);

    /** Posts a message that is combined into the range, or with no operation replaces it. */
    void receive(int rank, A array, int from, int count, @Nullable Op op);

    /** Posts a message whose length only its sender knows. The function returns an array of that length. */
    void receiveAnyLength(int rank, IntFunction<A> room);

    /**
     * Lets the next step begin while the latest so many receives, this step's among them, are still under way. Its
     * message then need not wait for theirs to cross the network. No later step may use their ranges until a step has
     * left too few open to include them. The end of a schedule leaves none open.
     */
    void leaveOpen(int receives);

    /** Begins to connect to a member that a later step sends to, so that the handshakes do not wait for each other. */
    void connect(int rank);

    /** Returns an array of at least this length. It is the same in every step that asks for no more. */
    A scratch(int length);

    default void send(int rank, Slice<A> values) {
        send(rank, values.array(), values.offset(), values.length());
    }

    default void receive(int rank, Slice<A> values, @Nullable Op op) {
        receive(rank, values.array(), values.offset(), values.length(), op);
    }
}
