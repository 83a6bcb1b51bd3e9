package org.atoll.core.internal.group;

import java.io.Closeable;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.atoll.core.internal.shared.VectorAllocator;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.View;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.ViewChangedException;
import org.jspecify.annotations.Nullable;

/** The {@link Group} of one task attempt. It asks for its first view when it is first used. */
public final class StrictGroup extends ScopedGroup implements Closeable {
    final String task;
    final Transport transport;
    final Topology topology;
    final Tuning tuning;
    final ProgressTracker tracker = new ProgressTracker();
    final ReductionRecorder recorder = new ReductionRecorder();
    final CallGuard guard;
    final Callbacks callbacks = new Callbacks();

    private final Rendezvous rendezvous;
    /** Why each view ended, from the current one on. */
    private final NavigableMap<Integer, String> endings = new TreeMap<>();

    /** Held while the first view is awaited, which any thread may cause by asking for its rank. */
    private final Object firstJoin = new Object();

    private volatile Consumer<Object> beforeContribution = call -> {};
    private volatile @Nullable ViewContext context;
    private volatile @Nullable String abortReason;

    public StrictGroup(String task, Transport transport, Topology topology, Rendezvous rendezvous) {
        this(task, transport, topology, rendezvous, Tuning.DEFAULT);
    }

    StrictGroup(String task, Transport transport, Topology topology, Rendezvous rendezvous, Tuning tuning) {
        super(BLOCKING, new VectorAllocator());
        this.task = task;
        this.transport = transport;
        this.topology = topology;
        this.rendezvous = rendezvous;
        this.tuning = tuning;
        guard = new CallGuard(task, this::abort);
        transport.add(new CurrentView(), false);
    }

    /**
     * Makes every call in this view or an older one throw {@link ViewChangedException}, the current call included.
     * Any thread may call it, even before {@link Rendezvous#next} has returned that view.
     */
    public synchronized void viewEnded(int view, String reason) {
        endings.putIfAbsent(view, reason);
        endViewIfDue();
    }

    /** Makes the current call and all later ones throw {@link GroupException}. Any thread may call it. */
    public synchronized void abort(String reason) {
        if (abortReason == null) {
            abortReason = reason;
        }
        endViewIfDue();
    }

    /**
     * Sets what runs before each call by which this member may pass on what it has computed. It gets an object whose
     * text names the call, and may throw to refuse it.
     */
    public void beforeContribution(Consumer<Object> check) {
        beforeContribution = check;
    }

    void contribute(Object call) {
        beforeContribution.accept(call);
    }

    /** Returns how far this member has come, or null before its first view. Any thread may call it. */
    public @Nullable Progress progress() {
        return tracker.read();
    }

    public ReductionRecorder recorder() {
        return recorder;
    }

    /** Returns whether the driver has ended this member's current view. Any thread may call it. */
    public synchronized boolean hasViewEnded() {
        ViewContext current = context;
        return current != null && endings.ceilingKey(current.view.number()) != null;
    }

    /**
     * Waits for every open call of the group and its sub-groups, and throws as a collective does. It also throws for a
     * callback's exception that the program has not taken.
     */
    public void awaitOpenCalls() {
        awaitCallbacks();
        ViewContext current = context;
        if (current != null) {
            current.checkNotEnded();
        }
        callbacks.check();
    }

    /**
     * Takes the program's return: waits for its open collectives, and throws for a callback's exception that it has not
     * taken. A message that is still open may never come.
     */
    public void endProgram() {
        ViewContext current = context;
        if (current != null) {
            current.openCalls.awaitAll(call -> call.signature.collective());
        }
        callbacks.check();
    }

    /** Waits until no call is open, whatever its outcome, and no callback of its future runs. */
    public void awaitCallbacks() {
        ViewContext current = context;
        if (current != null) {
            current.openCalls.awaitAll(call -> true);
        }
    }

    /** The last view's calls end first, so none of them touches an array afterwards, and their futures are complete. */
    @Override
    public void rejoin() {
        guard.enter();
        try {
            ViewContext last = context;
            if (last != null) {
                last.leave();
            }
            join();
        } finally {
            guard.exit();
        }
    }

    @Override
    public void close() {
        abort("The group of " + task + " is closed");
        vectors.close();
        ViewContext current = context;
        // A call that begins after this check sees the abort. One that is under way leaves the memory to the collector.
        if (current != null && guard.isFree()) {
            current.sharedCalls.close();
        }
    }

    @Override
    Scope scope() {
        return context().whole;
    }

    @Override
    @Nullable
    ViewContext latestContext() {
        return context;
    }

    private ViewContext context() {
        ViewContext current = context;
        if (current != null) {
            return current;
        }
        synchronized (firstJoin) {
            current = context;
            return current != null ? current : join();
        }
    }

    private ViewContext join() {
        checkNotAborted();
        ViewContext last = context;
        View view = rendezvous.next(last == null ? 0 : last.view.number());
        ViewContext next = new ViewContext(view, this);
        synchronized (this) {
            checkNotAborted();
            tracker.enter(next);
            context = next;
            endings.headMap(view.number()).clear();
            endViewIfDue();
            return next;
        }
    }

    private void endViewIfDue() {
        ViewContext current = context;
        if (current == null) {
            return;
        }
        String aborted = abortReason;
        Map.Entry<Integer, String> ending = endings.ceilingEntry(current.view.number());
        if (aborted != null) {
            current.end(() -> new GroupException(aborted));
        } else if (ending != null) {
            current.end(() -> new ViewChangedException(ending.getValue()));
        }
    }

    private void checkNotAborted() {
        String aborted = abortReason;
        if (aborted != null) {
            throw new GroupException(aborted);
        }
    }

    private final class CurrentView implements Transport.Activity {
        @Override
        public boolean advance() {
            ViewContext current = context;
            return current != null && current.advance();
        }

        @Override
        public void beforeSleep() {
            ViewContext current = context;
            if (current != null) {
                current.beforeSleep();
            }
        }
    }
}
