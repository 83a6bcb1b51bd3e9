package org.atoll.core.internal.group;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.collective.AllReduce;
import org.atoll.core.internal.collective.ArrayType;
import org.atoll.core.internal.collective.Broadcast;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Incoming;
import org.atoll.core.internal.collective.MergingAllReduce;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.collective.Traffic;
import org.atoll.core.internal.net.Quietly;
import org.atoll.core.internal.shared.SharedArea;
import org.atoll.core.internal.shared.SharedCall;
import org.atoll.core.internal.shared.VectorAllocator;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Segment;
import org.atoll.core.internal.transport.Transport;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The whole group's blocking calls that go through a {@link SharedArea}, in one view. The area is made after the view's
 * first few calls, so that a recovery does not wait for it, or for a long reduction, which at once repays the wait. The
 * results are the same without it.
 */
final class SharedCalls {
    /** Some microseconds' worth. A longer wait is left to the transport, which yields the core. */
    private static final int MAX_SPINS = 256;

    private static final int MIN_SPINS = 8;

    private static final Logger LOG = Logger.getLogger(SharedCalls.class.getName());

    private final Scope whole;
    private final Transport transport;
    private final Channel channel;
    private final Tuning tuning;
    private final VectorAllocator vectors;
    private final Traffic traffic;
    private final Matching matching;
    private boolean tried;
    private int spins = MAX_SPINS;

    /** Changed under the transport's lock. */
    private @Nullable SharedArea area;

    SharedCalls(
            Scope whole,
            Transport transport,
            Channel channel,
            Tuning tuning,
            VectorAllocator vectors,
            Traffic traffic,
            Matching matching) {
        this.whole = whole;
        this.transport = transport;
        this.channel = channel;
        this.tuning = tuning;
        this.vectors = vectors;
        this.traffic = traffic;
        this.matching = matching;
        tried = !transport.sharesMemory() || !SharedArea.suits(whole.participants);
    }

    /** Begins a call, or returns null if it is to go over the links. */
    <A> @Nullable SharedCall<A> start(CallSpec<A> spec, long number) {
        Signature signature = spec.signature();
        if (!spec.scope().isWhole() || !signature.collective()) {
            return null;
        }
        if (!tried && (number >= tuning.callsBeforeSharing() || isLongReduction(signature))) {
            tried = true;
            open(signature, number);
        }
        SharedArea shared = area;
        if (shared == null) {
            return null;
        }
        Op op = signature.builtInOp();
        Slice<A> values = spec.values();
        Envelope envelope = signature.envelope(whole, number);
        if (spec.schedule().body() instanceof MergingAllReduce merging) {
            return shared.start(envelope, values, merging);
        }
        return switch (signature.kind()) {
            case BARRIER -> shared.start(envelope, values, Op.SUM, SharedCall.ALL);
            case BROADCAST, BROADCAST_BYTES -> shared.start(envelope, values, null, signature.root());
            case REDUCE -> op == null ? null : shared.start(envelope, values, op, signature.root());
            case ALL_REDUCE -> op == null ? null : shared.start(envelope, values, op, SharedCall.ALL);
            default -> null;
        };
    }

    /** Goes by the signature alone, so that members whose calls match all decide alike. */
    private boolean isLongReduction(Signature signature) {
        return (signature.kind() == Signature.Kind.ALL_REDUCE || signature.kind() == Signature.Kind.REDUCE)
                && signature.builtInOp() != null
                && (long) signature.length() * ArrayType.ALL.get(signature.type()).bytes >= tuning.bytesForSharing();
    }

    /**
     * Tries to finish a short call with no lock and no system call. Members that share a core only lose time by that,
     * so each failure halves the next try.
     */
    boolean finishesAtOnce(SharedCall<?> call) {
        if (!call.isShort()) {
            return false;
        }
        call.step();
        int spun = 0;
        for (; !call.isDone() && spun < spins; spun++) {
            Thread.onSpinWait();
            call.step();
        }
        if (spun > 0) {
            spins = call.isDone() ? MAX_SPINS : Math.max(MIN_SPINS, spins / 2);
        }
        SharedArea shared = Objects.requireNonNull(area);
        long sleepers = shared.slots.takeSleepers();
        if (sleepers != 0) {
            transport.enter();
            try {
                shared.wake(sleepers);
            } finally {
                transport.exit();
            }
        }
        return call.isDone();
    }

    /** After a call over the links, compares the posts that no call has waited for, as a broadcast's root does not. */
    void checkPosts() {
        if (area != null) {
            area.slots.compareAll();
            checkNonePosted(whole.nextNumber());
        }
    }

    /**
     * Checks that no peer has posted for one of the first so many collectives, if this member has made it otherwise.
     */
    void checkNonePosted(long collectives) {
        for (int peer = 0; area != null && peer < whole.size(); peer++) {
            Envelope found = area.slots.unanswered(peer);
            if (found != null && found.number() - (int) collectives < 0) {
                throw matching.notShared(new Incoming(peer, found, 0));
            }
        }
    }

    /** Gives the memory back. The view must have ended, and the program be in no call. */
    void close() {
        transport.enter();
        try {
            if (area != null) {
                area.close();
                area = null;
            }
        } finally {
            transport.exit();
        }
    }

    /** Rank 0 makes the area, and it is used if all can map it. The messages bear the name of the program's call. */
    private void open(Signature signature, long number) {
        Participants group = whole.participants;
        Segment segment = group.rank() == 0 ? create(SharedArea.bytes(group)) : null;
        ByteBuffer memory = null;
        try {
            Slice<long[]> handle = Slice.of(
                    segment == null
                            ? new long[Segment.Handle.WORDS]
                            : segment.handle().words());
            runPart(signature, number, handle, Broadcast.schedule(group, handle, 0));
            memory = map(handle.array());
            Slice<int[]> all = Slice.of(new int[] {memory == null ? 0 : 1});
            runPart(signature, number, all, AllReduce.schedule(group, all, Op.MIN));
            if (memory != null && all.array()[0] == 1) {
                use(new SharedArea(memory, group, vectors, traffic, channel, matching.in(whole)));
            }
        } finally {
            Quietly.close(segment);
            if (memory != null && area == null) {
                Segment.unmap(memory);
            }
        }
    }

    private <A> void runPart(Signature signature, long number, Slice<A> values, Schedule<A> schedule) {
        whole.router.runPart(new CallSpec<>(whole, signature, values, values, values, schedule), number);
    }

    private void use(SharedArea shared) {
        transport.enter();
        try {
            area = shared;
        } finally {
            transport.exit();
        }
    }

    private static @Nullable Segment create(int bytes) {
        try {
            return Segment.hasRoomFor(bytes) ? Segment.create(bytes) : null;
        } catch (IOException e) {
            LOG.log(Level.FINE, "No shared memory; the collectives use the links", e);
            return null;
        }
    }

    private static @Nullable ByteBuffer map(long[] handle) {
        try {
            return Segment.Handle.read(LongBuffer.wrap(handle)::get).open();
        } catch (IOException e) {
            LOG.log(Level.FINE, "Rank 0's shared memory is out of reach; the collectives use the links", e);
            return null;
        }
    }
}
