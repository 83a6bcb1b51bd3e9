package org.atoll.core.internal.shared;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.AllReduce;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.MergingAllReduce;
import org.atoll.core.internal.collective.Mismatch;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.collective.Traffic;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.topology.Tree;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Notice;
import org.atoll.core.internal.transport.Segment;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * One member's mapping of the memory that a view shares: everyone's {@link Slots}, everyone's room for the tiles of two
 * rounds, and everyone's room for two pieces of a {@link MergingCall}. It belongs to the member's one blocking call.
 */
public final class SharedArea {
    /** What a member copies in one round. It should still be in a cache when it is read. */
    private static final int ROUND_BYTES = 512 << 10;

    private static final int PAGE_BYTES = 4096;

    /** The longest message of short sums fits, and so takes one round. */
    private static final int PIECE_BYTES = 36 << 10;

    static final int PIECE_WORDS = PIECE_BYTES / Long.BYTES;

    public final Slots slots;

    final int rank;
    final int size;
    final int chunkBytes;
    final int tileBytes;
    final Traffic traffic;
    final VectorAllocator vectors;
    final PeerVectors peerVectors = new PeerVectors();
    final Order recursiveDoubling;
    final Order ring;

    private final Participants group;
    private final ByteBuffer memory;

    /** Carries the notices that wake a member. */
    private final Channel channel;

    // Two views of each member's tiles, since a result is written while operands are read.
    private final Window[] operands;
    private final Window[] results;

    /** By depth. */
    private final @Nullable Window[] scratch;

    /** By fan-out and root. */
    private final @Nullable Order[] trees;

    private final Window pieces;

    /** Which of each member's two pieces the next round of a {@link MergingCall} uses. */
    private int pieceTurn;

    /** Takes over a mapping of {@link #bytes} zeros, for a group that it {@link #suits}. */
    public SharedArea(
            ByteBuffer memory,
            Participants group,
            VectorAllocator vectors,
            Traffic traffic,
            Channel channel,
            Mismatch mismatch) {
        this.group = group;
        this.vectors = vectors;
        this.traffic = traffic;
        this.channel = channel;
        rank = group.rank();
        size = group.size();
        chunkBytes = group.chunkBytes;
        tileBytes = tileBytes(group);
        slots = new Slots(memory, rank, size, mismatch);
        this.memory = memory;
        operands = windows(size, member -> memory.slice(tilesStart(member), roundsBytes(group)));
        results = windows(size, member -> memory.slice(tilesStart(member), roundsBytes(group)));
        pieces = new Window(memory.slice(tilesStart(size), 2 * size * PIECE_BYTES));
        scratch = new Window[Order.MAX_DEPTH];
        recursiveDoubling = Order.recursiveDoubling(size);
        ring = Order.ring(rank, size);
        trees = new Order[Topology.AUTO_FANOUT * size];
    }

    /** Returns whether all members are on one host, are not too many, and have left the topology to Atoll. */
    public static boolean suits(Participants group) {
        return group.size() > 1 && group.size() <= Slots.MAX_MEMBERS && group.isAdaptiveOnOneHost();
    }

    public static int bytes(Participants group) {
        return slotsBytes(group.size()) + group.size() * (roundsBytes(group) + 2 * PIECE_BYTES);
    }

    /**
     * Begins a collective, or returns null for a payload that is too long for a slot and too short to be worth tiles.
     *
     * @param op a built-in one, or null for a broadcast
     * @param root a rank, or {@link SharedCall#ALL}
     */
    public <A> @Nullable SharedCall<A> start(Envelope envelope, Slice<A> values, @Nullable Op op, int root) {
        if (ElementType.bytes(values) <= Slots.MAX_PAYLOAD_BYTES) {
            return new ShortCall<>(this, envelope, values, op, root);
        }
        return AllReduce.isSmall(group, values) ? null : new LongCall<>(this, envelope, values, op, root);
    }

    /** Begins an allreduce of whole messages. The values stand for the call, and are not used. */
    public <A> SharedCall<A> start(Envelope envelope, Slice<A> values, MergingAllReduce merging) {
        return new MergingCall<>(this, envelope, values, merging);
    }

    /** Ends the sleep of the members whose bits are set. It needs the transport's lock. */
    public void wake(long members) {
        for (long left = members; left != 0; left &= left - 1) {
            channel.link(Long.numberOfTrailingZeros(left)).post(Notice.NONE, true);
        }
    }

    /** Unmaps everything. No thread may be in a call, or use the area again. */
    public void close() {
        peerVectors.close();
        Segment.unmap(memory);
    }

    /** Returns a member's copy of the tile that the owner combines. */
    Window operand(int member, int round, int owner) {
        return tile(operands[member], round, owner);
    }

    Window result(int owner, int round) {
        return tile(results[owner], round, size);
    }

    Window piece(int member) {
        int start = (2 * member + pieceTurn) * PIECE_BYTES;
        pieces.frame(start, start + PIECE_BYTES);
        return pieces;
    }

    /** Ends a round. Two pieces are enough, since nobody ends the next round before all have ended this one. */
    void turnPieces() {
        pieceTurn ^= 1;
    }

    Order tree(int root, Slice<?> values) {
        int fanout = group.fanout(values);
        Order order = trees[(fanout - 1) * size + root];
        if (order == null) {
            order = Order.of(new Tree(size, root, fanout));
            trees[(fanout - 1) * size + root] = order;
        }
        return order;
    }

    Window scratch(int depth) {
        Window window = scratch[depth];
        if (window == null) {
            window = new Window(ByteBuffer.allocateDirect(
                    depth == 0 ? Slots.MAX_PAYLOAD_BYTES : Math.max(tileBytes, Slots.MAX_PAYLOAD_BYTES)));
            scratch[depth] = window;
        }
        return window;
    }

    private Window tile(Window member, int round, int index) {
        int start = (round % 2 * (size + 1) + index) * tileBytes;
        member.frame(start, start + tileBytes);
        return member;
    }

    private int tilesStart(int member) {
        return slotsBytes(size) + member * roundsBytes(group);
    }

    private static Window[] windows(int count, IntFunction<ByteBuffer> memory) {
        return IntStream.range(0, count).mapToObj(memory).map(Window::new).toArray(Window[]::new);
    }

    /** Returns one member's room: for each of two rounds, a tile for every member and one for its result. */
    private static int roundsBytes(Participants group) {
        return 2 * (group.size() + 1) * tileBytes(group);
    }

    private static int tileBytes(Participants group) {
        return Math.min(group.chunkBytes, Integer.highestOneBit(ROUND_BYTES / group.size()));
    }

    private static int slotsBytes(int size) {
        return size * Slots.MEMBER_BYTES + PAGE_BYTES - 1 & -PAGE_BYTES;
    }
}
