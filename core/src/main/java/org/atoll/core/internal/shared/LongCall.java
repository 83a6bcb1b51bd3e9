package org.atoll.core.internal.shared;

import java.util.Arrays;
import java.util.Objects;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.transport.Segment;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * A collective whose payload is cut into {@link Tiles}. All members take the same steps, and each step begins when all
 * have posted the last. A round's tiles pass through three steps, and three rounds are under way at once:
 *
 * <ol>
 *   <li>Each member copies its tiles to its part of the area.
 *   <li>Each combines all members' copies of one tile, and leaves the result in the area.
 *   <li>Those who need the results copy them out.
 * </ol>
 *
 * <p>An allocated vector is read where it is, which saves its owner the first copy and that of an allreduce's result.
 * It is valid only while its owner is in the call, and the owner may be thrown out at any moment. So when all have
 * posted that they have read enough, all post once more, which shows that they were still there.
 */
final class LongCall<A> extends SharedCall<A> {
    private static final long NO_VECTOR = -1;

    private enum Phase {
        OFFER,
        MAP,
        AGREE,
        TILES,
        CONFIRM,
        LEAVE
    }

    private final Tiles tiles;
    private final VectorAllocator.@Nullable Vector vector;

    /** The members' vectors that are read in place, and the byte in each at which the payload starts. */
    private final @Nullable Region[] vectors;

    private final int[] offsets;
    private boolean inPlace;
    private Phase phase = Phase.OFFER;
    private int step;

    LongCall(SharedArea area, Envelope envelope, Slice<A> values, @Nullable Op op, int root) {
        super(area, envelope, values, op, root);
        tiles = new Tiles(values.length(), area.size, area.chunkBytes / type.bytes, area.tileBytes / type.bytes);
        vector = contributes() ? area.vectors.find(values) : null;
        vectors = new Region[area.size];
        offsets = new int[area.size];
    }

    @Override
    public boolean isShort() {
        return false;
    }

    @Override
    public boolean step() {
        if (done || !(phase == Phase.OFFER ? slots.hasRoom() : slots.allHavePosted())) {
            return false;
        }
        phase = switch (phase) {
            case OFFER -> offer();
            case MAP -> map();
            case AGREE -> agree();
            case TILES -> moveTiles();
            case CONFIRM -> Phase.LEAVE;
            case LEAVE -> leave();
        };
        if (!done) {
            slots.post(envelope);
        }
        return true;
    }

    private Phase offer() {
        Window offer = slots.next();
        if (vector == null || vector.segment == null) {
            offer.putWord(NO_VECTOR);
        } else {
            vector.lent = true;
            offer.putWord((long) values.offset() * type.bytes);
            for (long word : vector.segment.handle().words()) {
                offer.putWord(word);
            }
        }
        return Phase.MAP;
    }

    private Phase map() {
        boolean mapped = true;
        for (int member = 0; member < area.size; member++) {
            Window offer = slots.payloadOf(member);
            long offset = offer.getWord();
            if (offset != NO_VECTOR) {
                Segment.Handle handle = Segment.Handle.read(offer::getWord);
                offsets[member] = (int) offset;
                vectors[member] = member == area.rank
                        ? Objects.requireNonNull(vector).region
                        : area.peerVectors.map(handle, offset + ElementType.bytes(values));
                mapped &= vectors[member] != null;
                inPlace = true;
            }
        }
        if (!inPlace) {
            return moveTiles();
        }
        slots.next().putWord(mapped ? 1 : 0);
        return Phase.AGREE;
    }

    /** If any member cannot map a vector, all of them are copied as arrays are. */
    private Phase agree() {
        for (int member = 0; member < area.size; member++) {
            inPlace &= slots.payloadOf(member).getWord() == 1;
        }
        if (!inPlace) {
            Arrays.fill(vectors, null);
        }
        return moveTiles();
    }

    private Phase moveTiles() {
        if (isRound(step - 2) && op != null && receives()) {
            copyResults(step - 2);
        }
        if (isRound(step - 1) && op != null) {
            combine(step - 1, op);
        } else if (isRound(step - 1) && receives()) {
            copyFromRoot(step - 1);
        }
        if (isRound(step) && contributes()) {
            copyIn(step);
        }
        if (++step < tiles.rounds + (op == null ? 1 : 2)) {
            return Phase.TILES;
        }
        return inPlace ? Phase.CONFIRM : leave();
    }

    private Phase leave() {
        if (vector != null) {
            vector.lent = false;
        }
        done = true;
        return Phase.LEAVE;
    }

    private void copyIn(int round) {
        for (int owner = 0; owner < area.size; owner++) {
            int count = tiles.count(round, owner);
            if (vectors[area.rank] == null) {
                type.write(values.array(), index(round, owner), count, area.operand(area.rank, round, owner));
            }
            area.traffic.addSent(count * type.bytes);
        }
    }

    /** In an allreduce a member's own values come first in its tile, so the result can take their place. */
    private void combine(int round, Op operation) {
        Order order = root == ALL ? area.ring : area.tree(root, values);
        int count = tiles.count(round, area.rank);
        order.fold(this, type.arrays(), result(round, area.rank), count, operation);
        area.traffic.addReceived(count * type.bytes * (area.size - 1));
    }

    @Override
    public Window of(int member) {
        return operand(member, step - 1, area.rank);
    }

    private void copyFromRoot(int round) {
        for (int owner = 0; owner < area.size; owner++) {
            copyOut(operand(root, round, owner), round, owner);
        }
    }

    private void copyResults(int round) {
        boolean hasOwn = root == ALL && vectors[area.rank] != null;
        for (int owner = 0; owner < area.size; owner++) {
            if (owner != area.rank || !hasOwn) {
                copyOut(result(round, owner), round, owner);
            }
        }
    }

    private void copyOut(Window tile, int round, int owner) {
        int count = tiles.count(round, owner);
        type.read(tile, values.array(), index(round, owner), count);
        area.traffic.addReceived(count * type.bytes);
    }

    private Window operand(int member, int round, int owner) {
        Region region = vectors[member];
        return region == null
                ? area.operand(member, round, owner)
                : region.at(offsets[member] + tiles.start(round, owner) * type.bytes);
    }

    private Window result(int round, int owner) {
        return root == ALL && vectors[owner] != null ? operand(owner, round, owner) : area.result(owner, round);
    }

    private int index(int round, int owner) {
        return values.offset() + tiles.start(round, owner);
    }

    private boolean isRound(int round) {
        return round >= 0 && round < tiles.rounds;
    }
}
