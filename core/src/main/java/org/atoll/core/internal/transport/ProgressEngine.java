package org.atoll.core.internal.transport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Quietly;

/**
 * Decides which thread moves the bytes. During a call that is the program's own, so no hand-over adds to the latency.
 * When the program has been away for a moment the progress thread takes over, so a task forwards, recovers and answers
 * pings while it computes and after it has returned.
 *
 * <p>Whoever holds the lock advances every activity, not only its own. Of the threads that have nothing to do, one
 * sleeps in the selector and the others wait for it.
 */
final class ProgressEngine {
    /** How long the program may be away before the progress thread takes over. */
    private static final long HANDOVER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** The same when there are only pings to answer. */
    private static final long RELAXED_HANDOVER_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** How often a busy thread looks at the connections that it is not waiting for. */
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final Logger LOG = Logger.getLogger(ProgressEngine.class.getName());

    private final Multiplexer multiplexer;
    private final Selector selector;
    private final long tickNanos;
    private final Consumer<String> failures;
    private final Thread progressThread;

    /** Fair, so that a thread that spins gives way by unlocking. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final Condition progressed = lock.newCondition();
    private final Spinner spinner = new Spinner(this::turnSince);
    private final List<Transport.Activity> activities = new CopyOnWriteArrayList<>();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final AtomicInteger callers = new AtomicInteger();
    private final AtomicLong callsEnded = new AtomicLong();
    private volatile long handoverNanos = RELAXED_HANDOVER_NANOS;
    private volatile boolean keepMoving;
    private volatile boolean progressThreadParked;
    private volatile boolean selecting;
    private volatile boolean closed;

    // Guarded by the lock.
    /** Rises whenever something has happened that a waiting thread may care about. */
    private long changes;

    /** Whether there has been a turn since the latest {@link #enter}. */
    private boolean turned;

    private int followers;
    private long polledNanos = System.nanoTime();
    private long tickedNanos = polledNanos;

    ProgressEngine(Multiplexer multiplexer, Duration linkTimeout, Consumer<String> failures) throws IOException {
        this.multiplexer = multiplexer;
        this.failures = failures;
        selector = Selector.open();
        tickNanos = linkTimeout.dividedBy(Multiplexer.TICKS_PER_TIMEOUT).toNanos();
        progressThread = Daemon.start("atoll-progress", this::runProgressThread);
    }

    void add(Transport.Activity activity, boolean betweenCalls) {
        activities.add(activity);
        if (betweenCalls) {
            handoverNanos = HANDOVER_NANOS;
        }
    }

    void keepMoving(boolean wanted) {
        keepMoving = wanted;
    }

    /**
     * Makes the waits of the next moments sleep at once, as suits a recovery. The survivors and the driver then need
     * the cores, and to spin through code that has not run before would set the compiler to work as well. It needs the
     * lock.
     */
    void restFromSpinning() {
        spinner.rest();
    }

    void enter() {
        callers.incrementAndGet();
        if (selecting) {
            selector.wakeup();
        }
        lock.lock();
        turned = false;
    }

    /** Every call takes a turn, since calls that follow each other closely keep the progress thread away. */
    void exit() {
        try {
            if (!turned) {
                turnSince(changes);
            }
        } finally {
            callsEnded.setRelease(callsEnded.getPlain() + 1);
            signalChange();
            lock.unlock();
            if (callers.decrementAndGet() == 0 && (progressThreadParked || keepMoving)) {
                LockSupport.unpark(progressThread);
            }
        }
    }

    /** Work that a connector's thread does on the multiplexer. */
    interface Handover {
        void run(Selector selector) throws IOException;
    }

    /** Runs work under the lock, or throws if the engine is closed. */
    void execute(Handover work) throws IOException {
        lock.lock();
        try {
            if (closed) {
                throw new ClosedChannelException();
            }
            work.run(selector);
            signalChange();
        } finally {
            lock.unlock();
        }
    }

    boolean progress(long timeoutNanos) {
        long seen = changes;
        if (!turnSince(seen) && timeoutNanos > 0 && !spinner.spin(seen)) {
            sleep(seen, timeoutNanos);
        }
        return changes != seen;
    }

    void wakeUp() {
        woken.set(true);
        if (selecting) {
            selector.wakeup();
        }
    }

    void close() {
        lock.lock();
        try {
            closed = true;
            multiplexer.close();
            signalChange();
            Quietly.close(selector);
        } finally {
            lock.unlock();
        }
        LockSupport.unpark(progressThread);
    }

    /** Takes one turn, and returns whether anything has changed since the count was seen. */
    private boolean turnSince(long seen) {
        if (lock.hasQueuedThreads()) {
            lock.unlock();
            lock.lock();
        }
        turned = true;
        long now = System.nanoTime();
        if (now - polledNanos >= POLL_NANOS && !closed) {
            if (!selecting) {
                select(0);
            }
            poll(now);
        }
        advance();
        return changes != seen;
    }

    private void poll(long now) {
        polledNanos = now;
        multiplexer.poll(now);
        if (now - tickedNanos >= tickNanos) {
            tickedNanos = now;
            multiplexer.tick();
        }
    }

    private void advance() {
        boolean moved = woken.get() && woken.getAndSet(false);
        for (int i = 0; i < activities.size(); i++) {
            moved |= activities.get(i).advance();
        }
        if (multiplexer.takeChanged() || moved) {
            signalChange();
        }
    }

    private void signalChange() {
        changes++;
        if (followers > 0) {
            progressed.signalAll();
        }
        if (selecting) {
            selector.wakeup();
        }
    }

    /** A ping ends the selector's sleep but not this one, so it costs the caller no spin. */
    private void sleep(long seen, long timeoutNanos) {
        Thread self = Thread.currentThread();
        for (long start = System.nanoTime(), now = start; now - start < timeoutNanos; now = System.nanoTime()) {
            poll(now);
            advance();
            if (changes != seen || self.isInterrupted() || (self == progressThread && callers.get() > 0)) {
                break;
            } else if (selecting || closed) {
                follow(timeoutNanos - (now - start));
            } else {
                lead(seen, Math.min(timeoutNanos - (now - start), tickNanos - (now - tickedNanos)));
            }
        }
        if (followers > 0) {
            // One of them must take over the selector.
            progressed.signalAll();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
    private void follow(long nanos) {
        if (selecting) {
            // The thread in the selector does not know yet what this one waits for.
            selector.wakeup();
        }
        followers++;
        try {
            progressed.awaitNanos(closed ? Math.min(nanos, RELAXED_HANDOVER_NANOS) : nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            followers--;
        }
    }

    /**
     * No wake-up is lost: this thread raises {@link #selecting} and then reads what the others write, and they write
     * and then read it.
     */
    private void lead(long seen, long nanos) {
        for (int i = 0; i < activities.size(); i++) {
            activities.get(i).beforeSleep();
        }
        long limitNanos = multiplexer.arm() ? Math.min(nanos, Multiplexer.HOLD_NANOS) : nanos;
        try {
            multiplexer.poll(polledNanos);
            advance();
            if (changes == seen) {
                selecting = true;
                lock.unlock();
                try {
                    if (!woken.get() && (Thread.currentThread() != progressThread || callers.get() == 0)) {
                        select(Math.max(1, TimeUnit.NANOSECONDS.toMillis(limitNanos) + 1));
                    }
                } finally {
                    lock.lock();
                    selecting = false;
                }
            }
        } finally {
            multiplexer.disarm();
        }
    }

    /** Marks the pipes whose sockets are ready. With no time to wait, it only looks. */
    private void select(long millis) {
        try {
            if (millis == 0) {
                selector.selectNow(SocketPipe::select);
            } else {
                selector.select(SocketPipe::select, millis);
            }
        } catch (ClosedSelectorException e) {
            LOG.log(Level.FINEST, "The transport is closed", e);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot wait for the connections", e);
        }
    }

    private void runProgressThread() {
        try {
            while (!closed) {
                long seen = callsEnded.get();
                if (!keepMoving || callers.get() > 0) {
                    LockSupport.parkNanos(handoverNanos);
                }
                if ((keepMoving || callsEnded.get() == seen) && callers.get() == 0) {
                    serveUntilCalled();
                } else if (callsEnded.get() == seen) {
                    parkThroughCall();
                }
            }
        } catch (RuntimeException | Error e) {
            LOG.log(Level.WARNING, "The progress thread failed", e);
            failures.accept("The transport failed: " + e);
        }
    }

    private void serveUntilCalled() {
        lock.lock();
        try {
            long calls = callsEnded.get();
            while (callers.get() == 0 && callsEnded.get() == calls && !closed) {
                long seen = changes;
                if (!turnSince(seen)) {
                    sleep(seen, Long.MAX_VALUE);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void parkThroughCall() {
        progressThreadParked = true;
        if (callers.get() > 0 && !closed) {
            LockSupport.park();
        }
        progressThreadParked = false;
    }
}
