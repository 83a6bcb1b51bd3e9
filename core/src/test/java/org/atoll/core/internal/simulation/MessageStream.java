package org.atoll.core.internal.simulation;

import java.nio.ByteBuffer;
import org.atoll.core.internal.collective.ArrayType;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.transport.Window;

/** What one member has sent another on one channel, and how far the other has read it. */
final class MessageStream {
    record Key(int view, int lane, int fromRank, int toRank) {}

    private static final int[] ELEMENT_BYTES = ArrayType.ALL.stream()
            .mapToInt(type -> (int) ElementType.bytes(type.allocate(1)))
            .toArray();

    // Of a mailbox's frames.
    private static final int LAST_OFFER_KIND = 2;
    private static final int DATA_KIND = 4;
    private static final int OFFER_NUMBER = 3;
    private static final int OFFER_WORDS = 6;

    final Key key;
    long sent;
    long read;

    /** The furthest place up to which the receiver has promised to read at once. */
    long expected;

    private int headerWords;
    private long firstWord;
    private long payloadLeft;
    private int elementBytes;

    MessageStream(Key key) {
        this.key = key;
    }

    /** Follows the words that the sender has just written, and lets it change those of the envelopes. */
    void followEnvelopes(ByteBuffer bytes, int from, int to, SimulatedTask sender) {
        for (int at = from; at < to; ) {
            if (payloadLeft > 0) {
                int skipped = (int) Math.min(payloadLeft, to - at);
                payloadLeft -= skipped;
                at += skipped;
            } else {
                long word = bytes.getLong(at);
                firstWord = headerWords == 0 ? word : firstWord;
                bytes.putLong(at, sender.envelopeWord(key, Envelope.high(firstWord), headerWords, word));
                follow(word, sender);
                at += Window.WORD_BYTES;
            }
        }
    }

    /** Follows a mailbox's frames, and swaps the numbers of each two calls in its offers. */
    void crossOffers(ByteBuffer bytes, int from, int to) {
        for (int at = from; at < to; at += Window.WORD_BYTES) {
            if (payloadLeft > 0) {
                payloadLeft -= Window.WORD_BYTES;
                continue;
            }
            firstWord = headerWords == 0 ? bytes.getLong(at) : firstWord;
            int kind = Envelope.high(firstWord) >> Byte.SIZE;
            if (headerWords == OFFER_NUMBER) {
                bytes.putLong(at, bytes.getLong(at) ^ 1);
            }
            if (++headerWords == (kind <= LAST_OFFER_KIND ? OFFER_WORDS : 2)) {
                headerWords = 0;
                payloadLeft = kind == DATA_KIND ? (int) firstWord : 0;
            }
        }
    }

    boolean isInMidMessage() {
        return headerWords > 0 || payloadLeft > 0;
    }

    /** The low half of an envelope's call is the type of the elements. */
    private void follow(long word, SimulatedTask sender) {
        if (headerWords == 1) {
            elementBytes = ELEMENT_BYTES[(int) word];
        }
        if (++headerWords == Envelope.WORDS) {
            long payloadBytes = (long) (int) firstWord * elementBytes;
            headerWords = 0;
            payloadLeft = (payloadBytes + Window.WORD_BYTES - 1) & -Window.WORD_BYTES;
            sender.sent(key, Envelope.high(firstWord), payloadBytes);
        }
    }
}
