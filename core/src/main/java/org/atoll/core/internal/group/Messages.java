package org.atoll.core.internal.group;

import java.util.Objects;
import java.util.function.Consumer;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Mailbox;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.collective.ScheduleStep;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.operators.Group;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of each call between two members, and makes its one step. */
final class Messages {
    private Messages() {}

    static <A> CallSpec<A> send(Scope scope, Slice<A> values, int to) {
        int peer = scope.other(to);
        return of(scope, Kind.MESSAGE, values, null, 0, step -> step.send(peer, values));
    }

    static <A> CallSpec<A> receive(Scope scope, Slice<A> values, int from) {
        int peer = scope.other(from);
        return of(scope, Kind.MESSAGE, null, values, 0, step -> step.receive(peer, values, null));
    }

    static <A> CallSpec<A> sendReceive(Scope scope, Slice<A> outgoing, int to, Slice<A> incoming, int from) {
        Slice<A> out = outgoing.range(0, outgoing.length());
        Slice<A> in = incoming.range(0, incoming.length());
        Blocks.checkApartOrSame(out, in, 1);
        if (to == scope.rank() && from == to && out.length() == in.length()) {
            return of(scope, Kind.MESSAGE, out, in, 0, step -> ElementType.copy(out, in));
        }
        int target = scope.other(to);
        int source = scope.other(from);
        return of(scope, Kind.MESSAGE, out, in, 0, step -> {
            step.send(target, out);
            step.receive(source, in, null);
        });
    }

    static <A> CallSpec<A> send(Scope scope, Slice<A> values, int to, int tag) {
        int peer = scope.other(to);
        return of(scope, Kind.TAGGED, values, null, tag, step -> step.send(peer, values));
    }

    static <A> CallSpec<A> receive(Scope scope, Slice<A> values, int from, int tag) {
        if (from == Group.ANY_MEMBER && scope.size() == 1) {
            throw new IllegalArgumentException("A group of 1 has no other member to receive from");
        }
        int peer = from == Group.ANY_MEMBER ? Mailbox.ANY : scope.other(from);
        return of(scope, Kind.TAGGED, null, values, tag, step -> step.receive(peer, values, null));
    }

    private static <A> CallSpec<A> of(
            Scope scope,
            Kind kind,
            @Nullable Slice<A> sent,
            @Nullable Slice<A> received,
            int tag,
            Consumer<ScheduleStep<A>> step) {
        if (tag < 0) {
            throw new IllegalArgumentException("A tag must not be negative, but is " + tag);
        }
        Slice<A> values = sent != null ? sent : Objects.requireNonNull(received);
        Signature signature = Signature.of(kind, values, null, Signature.NONE, Signature.NONE, tag);
        return new CallSpec<>(scope, signature, values, sent, received, Schedule.of(step));
    }
}
