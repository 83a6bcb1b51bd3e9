package org.atoll.core.internal.group;

import org.atoll.core.internal.collective.Schedule;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * What a program has asked for: a call whose arguments are checked, and that has not begun.
 *
 * @param otherValues the second slice of a call that has two, such as a gather
 */
record CallSpec<A>(
        Scope scope,
        Signature signature,
        Slice<A> values,
        @Nullable Slice<A> otherValues,
        Schedule<A> schedule) {
    /** Returns the same call under another name. It matches only those that bear it too. */
    CallSpec<A> madeFor(Purpose purpose) {
        return purpose == signature.purpose() ? this : signed(signature.madeFor(purpose));
    }

    /** An async collective matches only an async one, but a message matches a receive of either kind. */
    CallSpec<A> asAsync() {
        return signature.collective() ? signed(signature.asAsync()) : this;
    }

    private CallSpec<A> signed(Signature other) {
        return new CallSpec<>(scope, other, values, otherValues, schedule);
    }
}
