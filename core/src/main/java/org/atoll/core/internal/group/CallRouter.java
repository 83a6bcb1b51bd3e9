package org.atoll.core.internal.group;

import java.util.List;
import java.util.function.Function;
import org.atoll.core.internal.collective.Communicator;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Execution;
import org.atoll.core.internal.collective.Mailbox;
import org.atoll.core.internal.collective.MailboxExecution;
import org.atoll.core.internal.collective.Operation;
import org.atoll.core.internal.shared.SharedCall;
import org.atoll.core.internal.shared.VectorAllocator;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.View;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.GroupException;
import org.atoll.operators.ViewChangedException;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a member's calls in one view, and gives each its data path:
 *
 * <ul>
 *   <li>Async and tagged calls go through the {@link Mailbox}, which matches messages by key.
 *   <li>On one host, the commonest blocking collectives are {@link SharedCalls}.
 *   <li>The other blocking calls, of the group and of its sub-groups, share one ordered stream to each peer.
 * </ul>
 */
final class CallRouter implements Transport.Activity {
    private static final int ORDERED_LANE = 0;
    private static final int MAILBOX_LANE = 1;

    /** One for each async call, and one for a blocking call. */
    private static final int MAX_SENDS = AsyncGroup.MAX_OPEN_CALLS + 1;

    /** What an async call does. That is one schedule, or for {@code Sums} several in turn. */
    interface Plan {
        /** Takes what puts a schedule on the call's data path, under the call's envelope. */
        Operation operation(Function<CallSpec<?>, Operation> path);
    }

    final Scope whole;
    final OpenCalls open;

    private final String task;
    private final Transport transport;
    private final VectorAllocator vectors;
    private final Matching matching;
    private final Communicator streams;
    private final Mailbox mailbox;
    private final SharedCalls sharedCalls;

    /** Opens the view's channels, which closes those of the last view. It needs the lock. */
    CallRouter(
            String task,
            View view,
            Transport transport,
            Topology topology,
            Tuning tuning,
            VectorAllocator vectors,
            ProgressTracker tracker) {
        this.task = task;
        this.transport = transport;
        this.vectors = vectors;
        int rank = view.rankOf(task);
        int size = view.size();
        whole = Scope.whole(this, view, rank, topology, tuning.chunkBytes());
        open = new OpenCalls(task, transport, tracker::addWait);
        matching = new Matching(task, whole);
        Channel ordered = transport.channel(view, rank, ORDERED_LANE);
        streams = new Communicator(ordered, size, matching.rejecting(whole), tracker.traffic);
        mailbox = new Mailbox(
                transport.channel(view, rank, MAILBOX_LANE),
                size,
                MAX_SENDS,
                tuning.mailboxCredit().window(size),
                matching::checkUnexpected,
                tracker.traffic);
        sharedCalls = new SharedCalls(whole, transport, ordered, tuning, vectors, tracker.sharedTraffic, matching);
    }

    /** Makes a blocking call, and returns it when it is done. */
    <A> Operation run(CallSpec<A> spec) {
        open.checkApart(spec);
        try {
            open.checkNotEnded();
            long number = spec.scope().nextNumber();
            SharedCall<A> shared = sharedCalls.start(spec, number);
            Operation operation = shared != null ? shared : overLinks(spec, number);
            if (shared == null) {
                finish(spec, number, operation);
                sharedCalls.checkPosts();
            } else if (!sharedCalls.finishesAtOnce(shared)) {
                finish(spec, number, operation);
            }
            if (spec.signature().collective()) {
                spec.scope().countCollective();
            }
            return operation;
        } catch (RuntimeException | Error e) {
            fail(e);
            throw e;
        }
    }

    /** Runs a schedule over the links, within the blocking call of that number. */
    void runPart(CallSpec<?> part, long number) {
        finish(part, number, overLinks(part, number));
    }

    /**
     * Starts an async call, once there is room for it. Its future reports every failure.
     *
     * @param result gives the future's value when the operation is done
     */
    <T> CallFuture<T> start(
            CallSpec<?> asked, Plan plan, Function<Operation, @Nullable T> result, Callbacks callbacks) {
        open.checkApart(asked);
        CallSpec<?> spec = asked.asAsync();
        long number = spec.scope().nextNumber();
        Envelope envelope = spec.signature().envelope(spec.scope(), number);
        Call call = new Call(spec, number, plan.operation(part -> overMailbox(part, envelope)), transport.nanoTime());
        CallFuture<T> future = CallFuture.of(call, result, callbacks);
        transport.enter();
        try {
            open.awaitRoom();
            begin(call);
            if (spec.signature().collective() && !call.hasEnded()) {
                spec.scope().countCollective();
            }
        } finally {
            transport.exit();
        }
        if (call.hasEnded()) {
            future.deliver();
        }
        return future;
    }

    /** Fails the open calls and all later ones, because this member is out of step with the others. */
    void fail(Throwable failure) {
        transport.enter();
        try {
            open.failAll(failure);
        } finally {
            transport.exit();
        }
    }

    /** Ends the view for a member that is about to leave it, and returns when none of its calls is left. */
    void leave() {
        open.close(() -> new ViewChangedException(task + " has left view " + whole.view.number()));
        sharedCalls.close();
    }

    /** Gives the shared memory back. The view must have ended, and the program be in no call. */
    void close() {
        sharedCalls.close();
    }

    @Override
    public boolean advance() {
        boolean hadCalls = !open.calls().isEmpty();
        if (open.failIfEnded()) {
            return hadCalls;
        }
        try {
            boolean moved = open.advance();
            if (mailbox.advance()) {
                open.advance();
                return true;
            }
            return moved || checkNoneOrdered();
        } catch (RuntimeException | Error e) {
            open.failAll(e);
            return true;
        }
    }

    /** A wait that has lasted this long may be for a member that has made another kind of call. */
    @Override
    public void beforeSleep() {
        if (open.failIfEnded()) {
            return;
        }
        long made = whole.nextNumber();
        List<Call> calls = open.calls();
        for (int i = 0; i < calls.size(); i++) {
            Call call = calls.get(i);
            if (call.operation instanceof SharedCall<?> shared) {
                shared.beforeSleep();
                return;
            } else if (call.holdsUpCount()) {
                made = call.number + 1;
            }
        }
        try {
            sharedCalls.checkNonePosted(made);
        } catch (GroupException e) {
            open.failAll(e);
        }
    }

    private <A> Operation overLinks(CallSpec<A> spec, long number) {
        Scope scope = spec.scope();
        Envelope envelope = spec.signature().envelope(scope, number);
        if (spec.signature().kind() == Signature.Kind.TAGGED) {
            return overMailbox(spec, envelope);
        }
        Communicator members = scope.isWhole() ? streams : streams.renumbered(scope.ranks, matching.rejecting(scope));
        return members.start(envelope, spec.values(), spec.schedule()).withMemory(vectors.directMemory(spec.values()));
    }

    /** A scope's tags and its collectives' numbers overlap, so each has a context of its own, as in MPI. */
    private <A> Operation overMailbox(CallSpec<A> spec, Envelope envelope) {
        Scope scope = spec.scope();
        long context = spec.signature().collective() ? scope.id : ~scope.id;
        return new MailboxExecution<>(
                mailbox, context, envelope, scope.ranks, matching.in(scope), spec.values(), spec.schedule());
    }

    private void finish(CallSpec<?> spec, long number, Operation operation) {
        Call call = new Call(spec, number, operation, transport.nanoTime());
        transport.enter();
        try {
            begin(call);
            open.awaitEnd(call);
        } finally {
            transport.exit();
        }
        Throwable failure = call.failure();
        if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private void begin(Call call) {
        open.add(call);
        if (call.signature.collective() && !call.hasEnded()) {
            try {
                matching.begin(call);
                mailbox.forEachUnexpected(call.scope.id, (int) call.number, matching::checkUnexpected);
            } catch (GroupException e) {
                open.failAll(e);
            }
        }
    }

    /** A collective that waits on another path may have been made on the ordered streams. Returns whether it read. */
    private boolean checkNoneOrdered() {
        boolean moved = false;
        List<Call> calls = open.calls();
        for (int i = 0; i < calls.size(); i++) {
            Call call = calls.get(i);
            int source = call.operation.receivingFrom();
            if (source >= 0 && call.signature.collective() && !(call.operation instanceof Execution<?>)) {
                moved |= matching.checkNotOrdered(call, streams.inbox(source));
            }
        }
        return moved;
    }
}
