package org.atoll.core.internal.group;

import java.util.stream.Stream;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * What a program has asked for: a call whose arguments are checked, and that has not begun.
 *
 * @param values the input or the output, whichever has more of the bytes that move
 * @param input what the call reads on this member
 * @param output what it overwrites on this member
 */
record CallSpec<A>(
        Scope scope,
        Signature signature,
        Slice<A> values,
        @Nullable Slice<A> input,
        @Nullable Slice<A> output,
        Schedule<A> schedule) {
    /** Returns the same call under another name. It matches only those that bear it too. */
    CallSpec<A> madeFor(Purpose purpose) {
        return purpose == signature.purpose() ? this : signed(signature.madeFor(purpose));
    }

    /** An async collective matches only an async one, but a message matches a receive of either kind. */
    CallSpec<A> asAsync() {
        return signature.collective() ? signed(signature.asAsync()) : this;
    }

    /** Returns the same call as one that reads these values, and overwrites none. */
    CallSpec<A> reading(Slice<A> read) {
        return new CallSpec<>(scope, signature, values, read, null, schedule);
    }

    /** Returns whether either call overwrites values that the other uses. */
    boolean conflictsWith(CallSpec<?> other) {
        return overlap(output, other.output) || overlap(output, other.input) || overlap(input, other.output);
    }

    Stream<Slice<A>> slices() {
        return Stream.concat(Stream.ofNullable(input), Stream.ofNullable(output));
    }

    private static boolean overlap(@Nullable Slice<?> one, @Nullable Slice<?> other) {
        return one != null && other != null && Blocks.overlap(one, other);
    }

    CallSpec<A> signed(Signature other) {
        return new CallSpec<>(scope, other, values, input, output, schedule);
    }
}
