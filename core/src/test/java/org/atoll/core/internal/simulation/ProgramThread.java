package org.atoll.core.internal.simulation;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.atoll.core.internal.net.Daemon;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program that blocks, as a coroutine of the simulation's thread. Only one of the two runs at a time, and the
 * simulation decides when, so a seed still fixes everything.
 */
final class ProgramThread {
    private static final long LIMIT_SECONDS = 100;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Daemon.factory("simulated-program"));

    interface Body {
        void run() throws Exception;
    }

    /** Unwinds a program whose simulation is over. */
    private static final class Stopped extends Error {
        private static final long serialVersionUID = 1;

        Stopped() {
            super(null, null, false, false);
        }
    }

    private final Semaphore programsTurn = new Semaphore(0);
    private final Semaphore simulationsTurn = new Semaphore(0);

    /** What the program waits for. It is null before its start and after its end. */
    private @Nullable BooleanSupplier awaited;

    private @Nullable Throwable thrown;
    private boolean stopped;

    /** Has the body begin at the next {@link #resumeIfDue}. */
    void start(Body body) {
        awaited = () -> true;
        THREADS.execute(() -> {
            programsTurn.acquireUninterruptibly();
            try {
                checkNotStopped();
                body.run();
            } catch (Exception | Error e) {
                thrown = e;
            } finally {
                awaited = null;
                simulationsTurn.release();
            }
        });
    }

    /** Gives the turn back until the condition holds. Only the program calls it. */
    void await(BooleanSupplier condition) {
        checkNotStopped();
        awaited = condition;
        simulationsTurn.release();
        programsTurn.acquireUninterruptibly();
        checkNotStopped();
    }

    /** Runs the program up to its next wait, if its last one is over. It throws what the program throws. */
    boolean resumeIfDue() {
        if (awaited == null || !awaited.getAsBoolean()) {
            return false;
        }
        resume();
        if (thrown instanceof Error error) {
            throw error;
        } else if (thrown != null) {
            throw new IllegalStateException("The program threw", thrown);
        }
        return true;
    }

    void stop() {
        stopped = true;
        if (awaited != null) {
            resume();
        }
    }

    private void resume() {
        programsTurn.release();
        try {
            if (!simulationsTurn.tryAcquire(LIMIT_SECONDS, TimeUnit.SECONDS)) {
                throw new AssertionError("The program is blocked outside the simulation");
            }
        } catch (InterruptedException e) {
            throw new AssertionError("The test is over", e);
        }
    }

    private void checkNotStopped() {
        if (stopped) {
            throw new Stopped();
        }
    }
}
