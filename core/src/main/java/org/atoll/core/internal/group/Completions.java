package org.atoll.core.internal.group;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.atoll.core.internal.transport.Transport;

/**
 * Completes the futures of calls that have ended. That runs the program's callbacks, so each has a thread of its own,
 * outside the transport's lock, and one that blocks holds up no other. Any thread may call it.
 */
final class Completions {
    private final Transport transport;

    /** The futures whose calls have ended, and that may not know it yet. */
    private final Set<CallFuture<?>> due = ConcurrentHashMap.newKeySet();

    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger waiters = new AtomicInteger();

    Completions(Transport transport) {
        this.transport = transport;
    }

    void completeAside(CallFuture<?> future) {
        due.add(future);
        runAside(() -> {
            future.deliver();
            due.remove(future);
        });
    }

    /** Completes on this thread whatever the others have not come to. */
    void completeAll() {
        for (CallFuture<?> future : due) {
            future.deliver();
        }
    }

    void runAside(Runnable work) {
        running.incrementAndGet();
        transport.runAside(() -> {
            try {
                work.run();
            } finally {
                if (running.decrementAndGet() == 0 && waiters.get() > 0) {
                    transport.wakeUp();
                }
            }
        });
    }

    boolean areRunning() {
        return running.get() > 0;
    }

    /** Moves bytes until none runs, and returns false if this thread is interrupted first. It needs the lock. */
    boolean await() {
        waiters.incrementAndGet();
        try {
            return transport.await(() -> !areRunning());
        } finally {
            waiters.decrementAndGet();
        }
    }
}
