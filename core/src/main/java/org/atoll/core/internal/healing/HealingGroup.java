package org.atoll.core.internal.healing;

import java.io.Closeable;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.atoll.core.internal.collective.Traffic;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.View;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link HealingMember} on a transport. The program calls it from one thread at a time, and the transport's
 * progress thread keeps it going in between.
 *
 * <p>A group's codecs and reduce functions never run under the transport's lock, and never two at once. They run on the
 * program's thread while that is in a call, and otherwise on a thread of the group's own.
 */
public final class HealingGroup implements Closeable {
    /** Shorter waits are not worth telling the driver about. */
    private static final long NOTABLE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** How often a longer wait looks at whom it is for. */
    private static final long REVIEW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** What the heartbeat says of a call; {@code numbered} is false while it waits for room in the log. */
    private record Stall(long operation, String call, boolean numbered, List<String> awaited) {}

    /** The program's side of a call. */
    public interface Turn<T> {
        T run() throws InterruptedException;
    }

    private final String name;
    private final HealingMember.GroupConfig settings;
    private final HealingMember.Resources host;
    private final Transport transport;
    private final Consumer<RuntimeException> faults;
    private final CountDownLatch admitted = new CountDownLatch(1);

    private final AtomicBoolean inCall = new AtomicBoolean();
    private final ReentrantLock userCodeLock = new ReentrantLock();
    private final Queue<Runnable> userCode = new ConcurrentLinkedQueue<>();
    private final ExecutorService background;

    private volatile View offered;
    private volatile @Nullable RuntimeException failure;
    private volatile boolean retiring;

    // Read by the heartbeat.
    private volatile int view;
    private volatile long sequence;
    private volatile @Nullable Stall stall;
    private volatile long callStartNanos;
    private final AtomicLong busyNanos = new AtomicLong();

    // Guarded by the transport's lock.
    private @Nullable HealingMember member;
    private boolean performing;
    private long nextReviewNanos;

    /** What goes wrong between calls goes to {@code faults}, as well as to the program's next call. */
    public HealingGroup(
            String name, HealingMember.GroupConfig settings, Transport transport, Consumer<RuntimeException> faults) {
        this.name = name;
        this.settings = settings;
        this.transport = transport;
        this.faults = faults;
        offered = View.empty(name);
        host = new HealingMember.Resources(transport, this::submit, new ArrayPool(), new Traffic());
        // Its thread starts when there is work, and ends when there has been none for a while.
        background = new ThreadPoolExecutor(
                0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> Daemon.create("atoll-reduce", work));
        transport.add(this::advance, true);
    }

    /** Hands over the newest view. Views that the member never got to install need no trace: any view heals. */
    public void offer(View next) {
        offered = next;
        admitted.countDown();
        transport.wakeUp();
    }

    /** Notes that the program has returned. */
    public void retire() {
        retiring = true;
        transport.wakeUp();
    }

    /** Makes the current call and all later ones throw. The first reason stays. */
    public void fail(RuntimeException reason) {
        if (failure == null) {
            failure = reason;
        }
        admitted.countDown();
        transport.wakeUp();
    }

    @Override
    public void close() {
        fail(new GroupException("The task has ended"));
    }

    public ArrayPool pool() {
        return host.pool();
    }

    /** Runs a turn, once the task is a member. */
    public <T> T call(Turn<T> turn) throws InterruptedException {
        admitted.await();
        if (!inCall.compareAndSet(false, true)) {
            throw new GroupException(settings.task() + " called group " + name
                    + " from two threads at once; a group's operators take one call at a time");
        }
        try {
            userCodeLock.lockInterruptibly();
            try {
                checkNotFailed();
                return turn.run();
            } finally {
                userCodeLock.unlock();
            }
        } finally {
            inCall.set(false);
            if (!userCode.isEmpty()) {
                background.execute(this::runUserCode);
            }
        }
    }

    /** Returns something of the member in its latest view; only inside {@link #call}. */
    public <T> T read(Function<HealingMember, T> getter) {
        transport.enter();
        try {
            checkNotFailed();
            catchUp();
            return getter.apply(Objects.requireNonNull(member));
        } finally {
            transport.exit();
        }
    }

    /**
     * Runs one operation to its end; only inside {@link #call}. A sender's end is when its value is logged, and what
     * the links take at once has been written.
     */
    public Delivery perform(int operator, Call call) throws InterruptedException {
        String label = settings.operators().get(operator).name();
        long start = System.nanoTime();
        callStartNanos = start;
        transport.enter();
        try {
            performing = true;
            nextReviewNanos = start + NOTABLE_NANOS;
            checkNotFailed();
            catchUp();
            HealingMember self = Objects.requireNonNull(member);
            while (!self.admits(call)) {
                await(self, label, false);
            }
            self.issue(operator, call);
            Delivery delivery;
            while ((delivery = self.take()) == null) {
                await(self, label, true);
            }
            sequence = self.sequence();
            // Even a call that had no need to wait takes a turn, or a series of them would hold up the peers.
            boolean moved;
            do {
                moved = progress(0);
            } while (moved && self.isBehind());
            return delivery;
        } finally {
            performing = false;
            transport.exit();
            stall = null;
            busyNanos.addAndGet(System.nanoTime() - start);
        }
    }

    /** Returns the operations finished. Exact for the thread that makes the calls. */
    public long finished() {
        return sequence;
    }

    /** Returns how far this member has come, or null before its first view. Any thread may call it. */
    public @Nullable Progress progress() {
        if (view == 0) {
            return null;
        }
        long busy = busyNanos.get();
        Traffic traffic = host.traffic();
        Stall now = stall;
        if (now == null) {
            return new Progress(name, view, sequence, null, traffic.sent(), traffic.received(), busy);
        }
        long elapsed = System.nanoTime() - callStartNanos;
        Progress.Wait wait =
                new Progress.Wait(now.call(), now.numbered(), now.awaited(), TimeUnit.NANOSECONDS.toMillis(elapsed));
        return new Progress(name, view, now.operation(), wait, traffic.sent(), traffic.received(), busy + elapsed);
    }

    private void await(HealingMember self, String call, boolean numbered) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException(settings.task() + " was interrupted in " + call);
        }
        long now = System.nanoTime();
        if (now - nextReviewNanos >= 0) {
            stall = new Stall(self.sequence(), call, numbered, self.awaited());
            nextReviewNanos = now + REVIEW_NANOS;
        }
        progress(nextReviewNanos - now);
    }

    private boolean progress(long timeoutNanos) {
        boolean moved = transport.progress(userCode.isEmpty() ? timeoutNanos : 0);
        if (!userCode.isEmpty()) {
            transport.exit();
            try {
                runUserCode();
            } finally {
                transport.enter();
            }
            moved = true;
        }
        checkNotFailed();
        return moved;
    }

    private boolean advance() {
        if (failure != null) {
            return false;
        }
        try {
            boolean changed = catchUp();
            return (member != null && member.advance()) || changed;
        } catch (RuntimeException | Error e) {
            RuntimeException fault = e instanceof RuntimeException known ? known : new IllegalStateException(e);
            fail(fault);
            if (!performing) {
                background.execute(() -> faults.accept(fault));
            }
            return true;
        }
    }

    /** Applies what other threads have asked for, and returns whether there was a new view. */
    private boolean catchUp() {
        View next = offered;
        boolean changed = next.number() != view;
        if (changed && member == null) {
            member = new HealingMember(settings, host, next);
            sequence = member.sequence();
        } else if (changed) {
            Objects.requireNonNull(member).install(next);
        }
        if (changed) {
            view = next.number();
        }
        if (retiring && member != null) {
            member.retire();
        }
        return changed;
    }

    private void submit(Runnable work) {
        userCode.add(work);
        if (!inCall.get()) {
            background.execute(this::runUserCode);
        }
    }

    private void runUserCode() {
        userCodeLock.lock();
        try {
            for (Runnable work; (work = userCode.poll()) != null; ) {
                work.run();
                transport.wakeUp();
            }
        } finally {
            userCodeLock.unlock();
        }
    }

    private void checkNotFailed() {
        RuntimeException reason = failure;
        if (reason != null) {
            throw reason;
        }
    }
}
