package org.atoll.core.internal.elastic;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a member tells all the others of its {@link RecoveryPoint}.
 *
 * @param oncesDone how many calls of {@code once} inside this step it knows to be done
 * @param needsCheck whether it has seen a view end, and no step has been checked since
 */
record Offer(int rank, Position position, CallKind kind, long oncesDone, long digest, boolean needsCheck) {
    static final int WORDS = 6;

    /** Reads every member's words, in rank order. */
    static List<Offer> parse(long[] words) {
        LongBuffer in = LongBuffer.wrap(words);
        List<Offer> offers = new ArrayList<>();
        while (in.hasRemaining()) {
            Position position = new Position(in.get(), in.get());
            offers.add(new Offer(offers.size(), position, CallKind.of(in.get()), in.get(), in.get(), in.get() != 0));
        }
        return offers;
    }

    long[] words() {
        return new long[] {position.call(), position.step(), kind.code(), oncesDone, digest, needsCheck ? 1 : 0};
    }

    boolean hasContentsOf(Offer other) {
        return position.call() == other.position.call() && digest == other.digest;
    }
}
