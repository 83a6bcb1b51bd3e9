package org.atoll.operators.internal.group;

import java.io.Closeable;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.internal.topology.Topology;
import org.atoll.operators.internal.transport.Transport;
import org.atoll.operators.internal.view.Clock;
import org.jspecify.annotations.Nullable;

/** The {@link Group} of one task attempt. It asks for its first view when it is first used. */
public final class StrictGroup implements Group, Closeable {
    public StrictGroup(String task, Transport transport, Topology topology, Rendezvous rendezvous) {}

    /**
     * Makes every call in this view or an older one throw {@link ViewChangedException}, the current call included.
     * Any thread may call it, even before {@link Rendezvous#next} has returned that view.
     */
    public void viewEnded(int view, String reason) {}

    /** Makes the current call and all later ones throw {@link GroupException}. Any thread may call it. */
    public void abort(String reason) {}

    /** Returns how far this member has come, or null before its first view. Any thread may call it. */
    public @Nullable Clock clock() {
        return null;
    }

    @Override
    public int rank() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int size() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void rejoin() {}

    @Override
    public void barrier() {}

    @Override
    public void broadcast(double[] values, int root) {}

    @Override
    public void reduce(double[] values, Op op, int root) {}

    @Override
    public void allReduce(double[] values, Op op) {}

    @Override
    public void close() {}
}
