package org.atoll.core.internal.transport;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.atoll.core.internal.view.Member;

/**
 * A real {@link Multiplexer} in a {@link SimulatedNetwork}. This class does for it what the {@link ProgressEngine} does
 * in a task: it takes turns until nothing moves, and then sleeps until a pipe or a timer wakes it.
 */
public final class SimulatedProcess {
    private static final long HOLD_MILLIS = TimeUnit.NANOSECONDS.toMillis(Multiplexer.HOLD_NANOS);

    /** Says that a process went to sleep with work to do, or missed a wake-up. */
    public static final class Overslept extends AssertionError {
        private static final long serialVersionUID = 1;

        Overslept(Member member) {
            super(member.task() + " went to sleep with work to do, or missed a wake-up");
        }
    }

    public final Member member;
    public final Multiplexer multiplexer;
    final List<MemoryPipe> pipes = new ArrayList<>();
    private final SimulatedNetwork network;
    private final Scheduler scheduler;
    private final Transport.Activity activity;

    /** What a paused process has yet to do, in order. */
    private final Deque<Runnable> deferred = new ArrayDeque<>();

    private boolean paused;
    private boolean dead;
    private boolean asleep;
    private boolean wakeDue;
    private boolean holdTimerSet;

    SimulatedProcess(
            SimulatedNetwork network,
            Member member,
            CreditLimits limits,
            LinkMonitor monitor,
            Transport.Activity activity) {
        this.network = network;
        this.member = member;
        this.activity = activity;
        scheduler = network.scheduler;
        multiplexer = new Multiplexer(member, limits, dial -> network.dial(this, dial), monitor);
        after(network.random.nextLong(tickMillis()), this::tick);
    }

    /** Does something in this process, once it is not paused, and then whatever that has made possible. */
    public void run(Runnable work) {
        if (paused) {
            deferred.add(work);
        } else if (!dead) {
            work.run();
            wake();
        }
    }

    /** Does the same later. */
    public void after(long millis, Runnable work) {
        scheduler.after(millis, () -> run(work));
    }

    /** Stops the process for a while, as SIGSTOP does. Its pipes still fill. */
    public void pause(long millis) {
        if (!paused) {
            paused = true;
            asleep = false;
            scheduler.after(millis, this::resume);
        }
    }

    /** Ends the process at once. Its peers may or may not get what it has written. */
    public void kill() {
        dead = true;
        for (MemoryPipe pipe : List.copyOf(pipes)) {
            pipe.peer().end(network.random.nextBoolean());
            pipe.close();
        }
    }

    /** Notes that a wake-up is on its way, for work that is already there in shared memory. */
    public void expectWakeUp() {
        asleep = false;
    }

    public boolean isDead() {
        return dead;
    }

    public boolean isPaused() {
        return paused;
    }

    void wake() {
        if (paused || dead) {
            return;
        }
        long nowNanos = TimeUnit.MILLISECONDS.toNanos(scheduler.now());
        multiplexer.disarm();
        multiplexer.poll(nowNanos);
        multiplexer.takeChanged();
        boolean moved;
        do {
            moved = activity.advance();
            if (!moved) {
                activity.beforeSleep();
                moved = activity.advance();
            }
            if (paused || dead) {
                return;
            }
            multiplexer.poll(nowNanos);
        } while (multiplexer.takeChanged() || moved);
        asleep = true;
        if (multiplexer.arm() && !holdTimerSet) {
            holdTimerSet = true;
            after(HOLD_MILLIS, () -> holdTimerSet = false);
        }
    }

    void wakeSoon() {
        if (!wakeDue) {
            wakeDue = true;
            after(0, () -> wakeDue = false);
        }
    }

    private void resume() {
        paused = false;
        while (!paused && !dead && !deferred.isEmpty()) {
            deferred.remove().run();
        }
        wake();
    }

    /** A tick must find nothing to do but ping, or a real task would have slept with work at hand until now. */
    private void tick() {
        if (asleep && !wakeDue && !holdTimerSet && activity.advance()) {
            throw new Overslept(member);
        }
        multiplexer.tick();
        after(tickMillis(), this::tick);
    }

    private long tickMillis() {
        return network.settings.linkTimeoutMillis() / Multiplexer.TICKS_PER_TIMEOUT;
    }
}
