package org.atoll.core.internal.shared;

import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.MergingAllReduce;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Slice;

/**
 * A {@link MergingAllReduce} in which each member reads every message, and merges them all in the same order. A slot
 * holds a message's length, and the message too if it fits. A longer one goes a piece in each round.
 */
final class MergingCall<A> extends SharedCall<A> {
    private static final int WORDS_IN_SLOT = Slots.MAX_PAYLOAD_BYTES / Long.BYTES - 1;

    private final MergingAllReduce merging;

    /** By rank. */
    private final long[][] messages;

    /** Where this round's pieces begin in their messages. */
    private int from;

    private boolean posted;

    MergingCall(SharedArea area, Envelope envelope, Slice<A> values, MergingAllReduce merging) {
        super(area, envelope, values, null, ALL);
        this.merging = merging;
        messages = new long[area.size][];
        messages[area.rank] = merging.message();
    }

    @Override
    public boolean isShort() {
        return messages[area.rank].length <= SharedArea.PIECE_WORDS;
    }

    @Override
    public boolean step() {
        boolean moved = !done && !posted && slots.hasRoom();
        if (moved) {
            post();
        }
        if (posted && slots.allHavePosted()) {
            endRound();
            return true;
        }
        return moved;
    }

    private void post() {
        long[] own = messages[area.rank];
        Window slot = slots.next();
        slot.putWord(own.length);
        int count = wordsInRound(own);
        if (count > 0) {
            Window piece = own.length <= WORDS_IN_SLOT ? slot : area.piece(area.rank);
            piece.longs().put(piece.position() / Long.BYTES, own, from, count);
        }
        slots.post(envelope);
        posted = true;
        area.traffic.addSent((Envelope.WORDS + count) * Long.BYTES);
    }

    private void endRound() {
        int longest = 0;
        for (int member = 0; member < area.size; member++) {
            if (member != area.rank) {
                read(member);
            }
            longest = Math.max(longest, messages[member].length);
        }
        area.turnPieces();
        posted = false;
        from += SharedArea.PIECE_WORDS;
        if (from >= longest) {
            merging.mergeAll(messages);
            done = true;
        }
    }

    private void read(int member) {
        Window slot = of(member);
        int length = (int) slot.getWord();
        if (from == 0) {
            messages[member] = new long[length];
        }
        int count = wordsInRound(messages[member]);
        if (count > 0) {
            Window piece = length <= WORDS_IN_SLOT ? slot : area.piece(member);
            piece.longs().get(piece.position() / Long.BYTES, messages[member], from, count);
            area.traffic.addReceived(count * Long.BYTES);
        }
    }

    private int wordsInRound(long[] message) {
        return Math.max(0, Math.min(SharedArea.PIECE_WORDS, message.length - from));
    }

    @Override
    public Window of(int member) {
        return slots.payloadOf(member);
    }
}
