package org.atoll.core.internal.group;

import org.atoll.operators.Group;
import org.jspecify.annotations.Nullable;

/** What {@link Group#split} returns. It belongs to one view. */
final class SubGroup extends ScopedGroup {
    private final Scope scope;

    SubGroup(Scope scope, Collectives<?> calls) {
        super(calls, scope.context.vectors);
        this.scope = scope;
    }

    @Override
    Scope scope() {
        return scope;
    }

    @Override
    @Nullable
    ViewContext latestContext() {
        return scope.context.group.latestContext();
    }

    @Override
    public void rejoin() {
        throw new IllegalStateException(
                "A sub-group ends with its view. Call rejoin() on the whole Group, and then split it again");
    }
}
