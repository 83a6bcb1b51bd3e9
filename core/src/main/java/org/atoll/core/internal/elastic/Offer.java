package org.atoll.core.internal.elastic;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a member tells all the others of its {@link RecoveryPoint}.
 *
 * @param actions how far it knows the calls of {@code once} inside steps to be done
 * @param needsCheck whether it has seen a view end, and no step has been checked since
 */
record Offer(int rank, Position position, CallKind kind, StepActions.Mark actions, long digest, boolean needsCheck) {
    static final int WORDS = 8;

    /** Reads every member's words, in rank order. */
    static List<Offer> parse(long[] words) {
        LongBuffer in = LongBuffer.wrap(words);
        List<Offer> offers = new ArrayList<>();
        while (in.hasRemaining()) {
            Position position = new Position(in.get(), in.get());
            CallKind kind = CallKind.of(in.get());
            StepActions.Mark actions = new StepActions.Mark(new Position(in.get(), in.get()), in.get());
            offers.add(new Offer(offers.size(), position, kind, actions, in.get(), in.get() != 0));
        }
        return offers;
    }

    long[] words() {
        return new long[] {
            position.call(),
            position.step(),
            kind.code(),
            actions.step().call(),
            actions.step().step(),
            actions.count(),
            digest,
            needsCheck ? 1 : 0
        };
    }

    boolean hasContentsOf(Offer other) {
        return position.call() == other.position.call() && digest == other.digest;
    }
}
