package org.atoll.core.internal.group;

import java.io.Closeable;
import java.nio.Buffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.atoll.core.internal.collective.Operation;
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
    private final String task;
    private final Transport transport;
    private final Topology topology;
    private final Tuning tuning;
    private final ProgressTracker tracker;
    private final ReductionRecorder recorder = new ReductionRecorder();
    private final CallGuard guard;
    private final Callbacks callbacks = new Callbacks();
    private final Rendezvous rendezvous;
    /** Why each view ended, from the current one on. */
    private final NavigableMap<Integer, String> endings = new TreeMap<>();

    /** Held while the first view is awaited, which any thread may cause by asking for its rank. */
    private final Object firstJoin = new Object();

    private volatile Consumer<Object> beforeContribution = call -> {};
    private volatile @Nullable CallRouter router;
    private volatile @Nullable String abortReason;

    public StrictGroup(String task, Transport transport, Topology topology, Rendezvous rendezvous) {
        this(task, transport, topology, rendezvous, Tuning.DEFAULT);
    }

    public StrictGroup(String task, Transport transport, Topology topology, Rendezvous rendezvous, Tuning tuning) {
        super(new VectorAllocator(), Purpose.PROGRAM);
        this.task = task;
        this.transport = transport;
        this.topology = topology;
        this.rendezvous = rendezvous;
        this.tuning = tuning;
        tracker = new ProgressTracker(transport.nanoTime());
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

    /** Makes a blocking call of this group or of a sub-group, and returns it when it is done. */
    Operation run(CallSpec<?> spec) {
        admit(spec.signature());
        try {
            return spec.scope().router.run(spec);
        } finally {
            guard.exit();
        }
    }

    /** Starts an async call, as {@link CallRouter#start} does. */
    <T> CallFuture<T> start(CallSpec<?> spec, CallRouter.Plan plan, Function<Operation, @Nullable T> result) {
        admit(spec.signature());
        try {
            return spec.scope().router.start(spec, plan, result, callbacks);
        } finally {
            guard.exit();
        }
    }

    private void admit(Signature signature) {
        if (signature.collective() && signature.contributes()) {
            contribute(signature);
        }
        recorder.called(signature);
        guard.enter();
    }

    /** Returns how far this member has come, or null before its first view. Any thread may call it. */
    public @Nullable Progress progress() {
        CallRouter current = router;
        return current == null ? null : tracker.read(current.whole, current.open.calls(), transport.nanoTime());
    }

    /** Returns the host of each rank. */
    public List<String> hosts() {
        return scope().view.members().stream()
                .map(member -> member.address().host())
                .toList();
    }

    /** Returns the time by which this group's calls are measured. */
    public long nanoTime() {
        return transport.nanoTime();
    }

    public ReductionRecorder recorder() {
        return recorder;
    }

    /** Returns whether the driver has ended this member's current view. Any thread may call it. */
    public synchronized boolean hasViewEnded() {
        CallRouter current = router;
        return current != null && endings.ceilingKey(current.whole.view.number()) != null;
    }

    /**
     * Waits for every open call of the group and its sub-groups, and throws as a collective does. It also throws for a
     * callback's exception that the program has not taken.
     */
    public void awaitOpenCalls() {
        awaitCallbacks();
        CallRouter current = router;
        if (current != null) {
            current.open.checkNotEnded();
        }
        callbacks.check();
    }

    /**
     * Takes the program's return: waits for its open collectives, and throws for a callback's exception that it has not
     * taken. A message that is still open may never come.
     */
    public void endProgram() {
        CallRouter current = router;
        if (current != null) {
            current.open.awaitAll(call -> call.signature.collective());
        }
        callbacks.check();
    }

    /** Waits until no call is open, whatever its outcome, and no callback of its future runs. */
    public void awaitCallbacks() {
        CallRouter current = router;
        if (current != null) {
            current.open.awaitAll(call -> true);
        }
    }

    /** The last view's calls end first, so none of them touches an array afterwards, and their futures are complete. */
    @Override
    public void rejoin() {
        guard.enter();
        try {
            CallRouter last = router;
            if (last != null) {
                last.leave();
            }
            join();
        } finally {
            guard.exit();
        }
    }

    @Override
    public void free(Buffer vector) {
        CallRouter current = router;
        boolean inUse = current != null
                && current.open.calls().stream()
                        .filter(call -> !call.hasEnded())
                        .flatMap(call -> call.spec.slices())
                        .anyMatch(slice -> vectors.mayLieIn(slice, vector));
        if (inUse) {
            throw new GroupException(task + " called free() on a vector while a call that may use it was still open."
                    + " Wait for the call to end, as with join() on its future, and free the vector then");
        }
        vectors.free(vector);
    }

    @Override
    public void close() {
        abort("The group of " + task + " is closed");
        vectors.close();
        CallRouter current = router;
        // A call that begins after this check sees the abort. One that is under way leaves the memory to the collector.
        if (current != null && guard.isFree()) {
            current.close();
        }
    }

    @Override
    Scope scope() {
        return router().whole;
    }

    @Override
    StrictGroup owner() {
        return this;
    }

    private CallRouter router() {
        CallRouter current = router;
        if (current != null) {
            return current;
        }
        synchronized (firstJoin) {
            current = router;
            return current != null ? current : join();
        }
    }

    private CallRouter join() {
        checkNotAborted();
        CallRouter last = router;
        View view = rendezvous.next(last == null ? 0 : last.whole.view.number());
        CallRouter next;
        transport.enter();
        try {
            next = new CallRouter(task, view, transport, topology, tuning, vectors, tracker);
        } finally {
            transport.exit();
        }
        synchronized (this) {
            checkNotAborted();
            router = next;
            endings.headMap(view.number()).clear();
            endViewIfDue();
            return next;
        }
    }

    private void endViewIfDue() {
        CallRouter current = router;
        if (current == null) {
            return;
        }
        String aborted = abortReason;
        Map.Entry<Integer, String> ending = endings.ceilingEntry(current.whole.view.number());
        if (aborted != null) {
            current.open.endView(() -> new GroupException(aborted));
        } else if (ending != null) {
            current.open.endView(() -> new ViewChangedException(ending.getValue()));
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
            CallRouter current = router;
            return current != null && current.advance();
        }

        @Override
        public void beforeSleep() {
            CallRouter current = router;
            if (current != null) {
                current.beforeSleep();
            }
        }
    }
}
