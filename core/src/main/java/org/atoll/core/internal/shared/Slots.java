package org.atoll.core.internal.shared;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Incoming;
import org.atoll.core.internal.collective.Mismatch;
import org.atoll.core.internal.collective.Operation;
import org.atoll.core.internal.transport.Window;
import org.jspecify.annotations.Nullable;

/**
 * How the members keep in step. Each has a ring of slots, and all post to theirs equally often. A slot starts with its
 * sequence number and the call's envelope, and a short payload follows in the same cache line.
 *
 * <p>A member compares each of a peer's slots with its own of that number, and posts at most half a ring beyond the
 * last that it has compared. So a slot is not used again before every peer has compared it and left its call.
 */
public final class Slots {
    /** Sleepers are the bits of a word. */
    static final int MAX_MEMBERS = Long.SIZE;

    private static final int SLOTS = 32;
    private static final int SLOT_BYTES = 1024;

    /** A member's first word has the peers that sleep until it posts, and no cache line or prefetch in common. */
    private static final int SLEEPERS_BYTES = 128;

    static final int MEMBER_BYTES = SLEEPERS_BYTES + SLOTS * SLOT_BYTES;

    private static final int NUMBER = Long.BYTES;
    private static final int CALL = 2 * Long.BYTES;
    private static final int EXTENT = 3 * Long.BYTES;
    private static final int PAYLOAD = 4 * Long.BYTES;
    static final int MAX_PAYLOAD_BYTES = SLOT_BYTES - PAYLOAD;

    private static final VarHandle WORDS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final Window[] windows;
    private final ByteBuffer memory;
    private final int rank;
    private final Mismatch mismatch;

    /** For each member, the last of its slots that has been compared. */
    private final long[] compared;

    private final AtomicLong posted = new AtomicLong();
    private int awaited = Operation.NO_PEER;

    Slots(ByteBuffer area, int rank, int size, Mismatch mismatch) {
        memory = area.slice(0, size * MEMBER_BYTES).order(ByteOrder.nativeOrder());
        windows = Stream.generate(() -> new Window(memory)).limit(size).toArray(Window[]::new);
        this.rank = rank;
        this.mismatch = mismatch;
        compared = new long[size];
    }

    /** Returns whether this member may post. */
    boolean hasRoom() {
        return allHavePosted(posted.getPlain() + 1 - SLOTS / 2);
    }

    /** Returns where the payload of this member's next post goes. */
    Window next() {
        return payload(rank, posted.getPlain() + 1);
    }

    void post(Envelope envelope) {
        long sequence = posted.getPlain() + 1;
        int slot = slot(rank, sequence);
        memory.putLong(slot + NUMBER, envelope.number());
        memory.putLong(slot + CALL, envelope.call());
        memory.putLong(slot + EXTENT, envelope.extent());
        WORDS.setRelease(memory, slot, sequence);
        posted.setRelease(sequence);
        compared[rank] = sequence;
    }

    /** Returns whether a member has posted as often as this one. */
    boolean hasPosted(int member) {
        return hasPosted(member, posted.getPlain());
    }

    private boolean hasPosted(int member, long sequence) {
        while (compared[member] < sequence) {
            long next = compared[member] + 1;
            int theirs = slot(member, next);
            if ((long) WORDS.getAcquire(memory, theirs) != next) {
                awaited = member;
                return false;
            }
            int own = slot(rank, next);
            if (differ(own, theirs, NUMBER) || differ(own, theirs, CALL) || differ(own, theirs, EXTENT)) {
                throw mismatch.of(envelope(own), 0, new Incoming(member, envelope(theirs), 0));
            }
            compared[member] = next;
        }
        return true;
    }

    boolean allHavePosted() {
        return allHavePosted(posted.getPlain());
    }

    private boolean allHavePosted(long sequence) {
        for (int member = 0; member < compared.length; member++) {
            if (!hasPosted(member, sequence)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the payload of a member that {@link #hasPosted}. */
    Window payloadOf(int member) {
        return payload(member, posted.getPlain());
    }

    /** Returns the member that was last found not to have posted. */
    int awaited() {
        return awaited;
    }

    /** Compares the posts that this member has had no need of, as far as they have been made. */
    public void compareAll() {
        for (int member = 0; member < compared.length; member++) {
            hasPosted(member);
        }
    }

    /** Returns the envelope of a post that a peer has made and this member has not, or null. Any thread may call it. */
    public @Nullable Envelope unanswered(int peer) {
        long sequence = posted.get() + 1;
        int slot = slot(peer, sequence);
        Envelope envelope = (long) WORDS.getAcquire(memory, slot) == sequence ? envelope(slot) : null;
        VarHandle.acquireFence();
        return posted.get() < sequence ? envelope : null;
    }

    /**
     * Asks a peer to end this member's sleep when it posts, and returns whether that is news to it. The caller must
     * then look once more.
     */
    boolean sleepUntil(int peer) {
        long own = 1L << rank;
        return ((long) WORDS.getAndBitwiseOr(memory, peer * MEMBER_BYTES, own) & own) == 0;
    }

    /**
     * Returns a bit for each member that must be woken after this one's posts. None is missed: a sleeper sets its bit
     * and then reads the slot, and the fence has this member write the slot before it reads the bits.
     */
    public long takeSleepers() {
        VarHandle.fullFence();
        int own = rank * MEMBER_BYTES;
        return (long) WORDS.getAcquire(memory, own) == 0 ? 0 : (long) WORDS.getAndSet(memory, own, 0L);
    }

    private Window payload(int member, long sequence) {
        int slot = slot(member, sequence);
        windows[member].frame(slot + PAYLOAD, slot + SLOT_BYTES);
        return windows[member];
    }

    private boolean differ(int own, int theirs, int field) {
        return memory.getLong(own + field) != memory.getLong(theirs + field);
    }

    private Envelope envelope(int slot) {
        return new Envelope(
                (int) memory.getLong(slot + NUMBER), memory.getLong(slot + CALL), memory.getLong(slot + EXTENT));
    }

    private static int slot(int member, long sequence) {
        return member * MEMBER_BYTES + SLEEPERS_BYTES + ((int) sequence & SLOTS - 1) * SLOT_BYTES;
    }
}
