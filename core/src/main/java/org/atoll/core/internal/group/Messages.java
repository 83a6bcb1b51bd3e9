package org.atoll.core.internal.group;

import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Mailbox;
import org.atoll.core.internal.collective.Operation;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.operators.Group;
import org.atoll.operators.Slice;

/** Checks the arguments of each call between two members, and makes its one step. */
final class Messages {
    private Messages() {}

    static <A> CallSpec<A> send(Scope scope, Slice<A> values, int to) {
        return send(scope, Kind.MESSAGE, values, to, 0);
    }

    static <A> CallSpec<A> receive(Scope scope, Slice<A> values, int from) {
        return receive(scope, Kind.MESSAGE, values, from, 0);
    }

    static <A> CallSpec<A> sendReceive(Scope scope, Slice<A> outgoing, int to, Slice<A> incoming, int from) {
        Slice<A> out = outgoing.range(0, outgoing.length());
        Slice<A> in = incoming.range(0, incoming.length());
        if (to == Group.NO_MEMBER) {
            return receive(scope, in, from);
        } else if (from == Group.NO_MEMBER) {
            return send(scope, out, to);
        }
        Blocks.checkApartOrSame(out, in, 1);
        Signature signature = signature(Kind.MESSAGE, out, 0);
        if (to == scope.rank() && from == to && out.length() == in.length()) {
            return new CallSpec<>(scope, signature, out, out, in, Schedule.of(step -> ElementType.copy(out, in)));
        }
        int target = scope.other(to);
        int source = scope.other(from);
        Schedule<A> both = Schedule.of(step -> {
            step.send(target, out);
            step.receive(source, in, null);
        });
        return new CallSpec<>(scope, signature, out, out, in, both);
    }

    static <A> CallSpec<A> send(Scope scope, Slice<A> values, int to, int tag) {
        return send(scope, Kind.TAGGED, values, to, tag);
    }

    static <A> CallSpec<A> receive(Scope scope, Slice<A> values, int from, int tag) {
        return receive(scope, Kind.TAGGED, values, from, tag);
    }

    /** Returns what a finished receive with a tag tells the program. */
    static int sender(Scope scope, Operation receive) {
        return receive.sender() == Operation.NO_PEER ? Group.NO_MEMBER : scope.rankOf(receive.sender());
    }

    private static <A> CallSpec<A> send(Scope scope, Kind kind, Slice<A> values, int to, int tag) {
        Signature signature = signature(kind, values, tag);
        if (to == Group.NO_MEMBER) {
            return nothing(scope, signature, values);
        }
        int peer = scope.other(to);
        return new CallSpec<>(scope, signature, values, values, null, Schedule.of(step -> step.send(peer, values)));
    }

    private static <A> CallSpec<A> receive(Scope scope, Kind kind, Slice<A> values, int from, int tag) {
        Signature signature = signature(kind, values, tag);
        if (from == Group.NO_MEMBER) {
            return nothing(scope, signature, values);
        }
        boolean fromAny = kind == Kind.TAGGED && from == Group.ANY_MEMBER;
        if (fromAny && scope.size() == 1) {
            throw new IllegalArgumentException("A group of 1 has no other member to receive from");
        }
        int peer = fromAny ? Mailbox.ANY : scope.other(from);
        Schedule<A> schedule = Schedule.of(step -> step.receive(peer, values, null));
        return new CallSpec<>(scope, signature, values, null, values, schedule);
    }

    /** It is still a call, so a member with no neighbours hears that its view has ended. */
    private static <A> CallSpec<A> nothing(Scope scope, Signature signature, Slice<A> values) {
        return new CallSpec<>(scope, signature, values, null, null, Schedule.of(step -> {}));
    }

    private static Signature signature(Kind kind, Slice<?> values, int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("A tag must not be negative, but is " + tag);
        }
        return Signature.of(kind, values, null, Signature.NONE, Signature.NONE, tag);
    }
}
