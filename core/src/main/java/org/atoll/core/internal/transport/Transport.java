package org.atoll.core.internal.transport;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;

/**
 * One task attempt's end of the data plane: a port, a connection to each peer, and the engine that moves their bytes.
 *
 * <p>One lock guards every channel and activity. A thread holds it from {@link #enter} to {@link #exit}, except while
 * it waits in {@link #progress}.
 */
public interface Transport extends Channel.Factory, Closeable {
    /** Work in progress, which whichever thread holds the lock takes further. */
    interface Activity {
        /** Does what can be done at once, and returns whether that was anything. It neither blocks nor throws. */
        boolean advance();

        /**
         * Arranges to be woken by what it awaits from elsewhere than a link. It is advanced once more before the sleep.
         */
        default void beforeSleep() {}
    }

    /**
     * Opens the port.
     *
     * @param kind {@code auto}, {@code tcp} or {@code shm}
     * @param linkTimeout a peer that is silent for this long is dialled again, and reported if that fails
     */
    static Transport open(
            Network network, String task, int attempt, String kind, Duration linkTimeout, LinkMonitor monitor)
            throws IOException {
        return new SocketTransport(network, task, attempt, Medium.of(kind), linkTimeout, monitor);
    }

    Address address();

    /** Returns whether tasks with its address may share memory. All of a job's transports give the same answer. */
    boolean sharesMemory();

    /** Gives the handler a message for the user, if the port or the progress thread can no longer work. */
    void onFailure(Consumer<String> handler);

    /**
     * Adds an activity for good. Any thread may call it.
     *
     * @param betweenCalls whether peers depend on it while the program is in no call
     */
    void add(Activity activity, boolean betweenCalls);

    /** Says whether the progress thread is to take over as soon as the program leaves a call. It needs the lock. */
    void keepMoving(boolean wanted);

    void enter();

    void exit();

    /**
     * Advances every activity. If none can, it waits until one has, or for {@link #wakeUp}, an interrupt or the
     * timeout, which may be 0. It needs the lock.
     *
     * @return whether anything happened
     */
    boolean progress(long timeoutNanos);

    /** Advances every activity until the condition holds. It returns false if this thread is interrupted first. */
    default boolean await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (!progress(Long.MAX_VALUE) && Thread.currentThread().isInterrupted()) {
                return false;
            }
        }
        return true;
    }

    /** Returns the time by which calls are measured. */
    default long nanoTime() {
        return System.nanoTime();
    }

    /** Runs work that may block, such as a callback, on another thread. */
    default void runAside(Runnable work) {
        Daemon.start("atoll-async", work);
    }

    /** Ends every current {@link #progress}, or else the next one. Any thread may call it, and it never blocks. */
    void wakeUp();

    @Override
    void close();
}
