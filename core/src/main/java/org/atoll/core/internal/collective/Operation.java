package org.atoll.core.internal.collective;

/** A call under way on a data path. It never blocks, so any thread that holds the transport's lock can take it on. */
public interface Operation {
    int NO_PEER = -1;

    /** Does what can be done at once, and returns whether that was anything. After it has thrown it is of no use. */
    boolean advance();

    boolean isDone();

    /** Returns the rank in the view for which it waits to have room, or {@link #NO_PEER}. */
    int sendingTo();

    /** Returns the rank in the view whose values it awaits, {@link #NO_PEER} or {@link Mailbox#ANY}. */
    int receivingFrom();

    /** Returns the rank in the view that a finished receive from {@link Mailbox#ANY} has heard from. */
    default int sender() {
        return NO_PEER;
    }
}
