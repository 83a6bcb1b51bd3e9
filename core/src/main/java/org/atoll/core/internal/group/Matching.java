package org.atoll.core.internal.group;

import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Inbox;
import org.atoll.core.internal.collective.Incoming;
import org.atoll.core.internal.collective.Matcher;
import org.atoll.core.internal.collective.Mismatch;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls of a view that differ between members, and words the error. It belongs to whichever thread holds the
 * transport's lock.
 *
 * <p>A receive checks its own message. But the message of an async collective may never be asked for, as when two
 * members both take themselves for the root. So it is also compared with the collective of the same number here,
 * whichever of the two comes first.
 */
final class Matching {
    private static final int REMEMBERED_CALLS = 4 * AsyncGroup.MAX_OPEN_CALLS;
    private static final String RULE = ". All members must make the same calls in the same order";

    private record Begun(Scope scope, Envelope envelope) {}

    private final String task;
    private final Scope whole;

    /** The latest collectives, each in the slot that its scope and its number give. */
    private final @Nullable Begun[] latest = new Begun[REMEMBERED_CALLS];

    Matching(String task, Scope whole) {
        this.task = task;
        this.whole = whole;
    }

    /** Returns what words the errors of a scope's calls. */
    Mismatch in(Scope scope) {
        return (expected, count, found) -> mismatch(scope, expected, count, found);
    }

    /** Members make the same calls in the same order, so on a stream any message but the expected one is an error. */
    Matcher rejecting(Scope scope) {
        return (inbox, expected, count) -> {
            throw mismatch(scope, expected, count, inbox.incoming());
        };
    }

    /** Notes a collective that this member begins. */
    void begin(Call call) {
        Envelope envelope = call.envelope();
        latest[slot(envelope)] = new Begun(call.scope, envelope);
    }

    /** Checks a message that has come before any receive for it. */
    void checkUnexpected(Incoming message) {
        Begun own = Signature.isCollective(message.envelope()) ? inPlaceOf(message.envelope()) : null;
        if (own != null && !own.envelope.equals(message.envelope())) {
            throw mismatch(own.scope, own.envelope, message.count(), message);
        }
    }

    /**
     * Checks that an awaited member has not made a collective on the ordered streams, which this one has made async or
     * in shared memory. Returns whether it read.
     */
    boolean checkNotOrdered(Call call, Inbox inbox) {
        boolean moved = inbox.hasInput() && inbox.peek();
        if (inbox.hasHeader()) {
            Incoming found = inbox.incoming();
            if (Signature.isCollective(found.envelope()) && haveSamePlace(call.envelope(), found.envelope())) {
                throw mismatch(call.scope, call.envelope(), 0, found);
            }
        }
        return moved;
    }

    /** Returns the error for a collective that a peer has made in shared memory, and this member has not. */
    GroupException notShared(Incoming found) {
        Begun own = inPlaceOf(found.envelope());
        Envelope unknown = new Envelope(found.envelope().number(), Signature.UNKNOWN, 0);
        return mismatch(whole, own == null ? unknown : own.envelope, 0, found);
    }

    /** Returns this member's collective of the same scope and number, if it is among the latest. */
    private @Nullable Begun inPlaceOf(Envelope theirs) {
        Begun own = latest[slot(theirs)];
        return own != null && haveSamePlace(own.envelope, theirs) ? own : null;
    }

    private GroupException mismatch(Scope scope, Envelope expected, int expectedCount, Incoming found) {
        String other = whole.view.members().get(found.peer()).task();
        if (expected.equals(found.envelope())) {
            return new GroupException("The members' lengths differ in " + Signature.describe(expected) + scope.suffix()
                    + ": " + task + " expects " + expectedCount + " elements, but " + other + " sent " + found.count());
        }
        return new GroupException("The members' calls differ: " + task + " is in " + describe(expected, scope.suffix())
                + ", but " + other + " called " + describe(found.envelope(), place(scope, found.envelope())) + RULE);
    }

    private static String place(Scope own, Envelope found) {
        int theirs = Signature.scopeBits(found);
        if (theirs == (int) own.id) {
            return own.isWhole() ? "" : " there";
        } else if (theirs == Scope.WHOLE_GROUP) {
            return " in the whole group";
        }
        return own.isWhole() ? " in a sub-group" : " in another sub-group";
    }

    private static String describe(Envelope envelope, String place) {
        String name = Signature.describe(envelope) + place;
        return envelope.number() == 0 || Signature.isTagged(envelope)
                ? name
                : name + " after " + Integer.toUnsignedString(envelope.number()) + " other collectives";
    }

    private static boolean haveSamePlace(Envelope one, Envelope other) {
        return one.number() == other.number() && Signature.scopeBits(one) == Signature.scopeBits(other);
    }

    private static int slot(Envelope envelope) {
        return Math.floorMod(Signature.scopeBits(envelope) + envelope.number(), REMEMBERED_CALLS);
    }
}
