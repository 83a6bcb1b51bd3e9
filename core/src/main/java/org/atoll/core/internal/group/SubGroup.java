package org.atoll.core.internal.group;

import java.nio.Buffer;
import org.atoll.operators.Group;

/** What {@link Group#split} returns. It belongs to one view. */
final class SubGroup extends ScopedGroup {
    private final StrictGroup owner;
    private final Scope scope;

    SubGroup(StrictGroup owner, Scope scope, Purpose purpose) {
        super(owner.vectors, purpose);
        this.owner = owner;
        this.scope = scope;
    }

    @Override
    StrictGroup owner() {
        return owner;
    }

    @Override
    Scope scope() {
        return scope;
    }

    @Override
    public void free(Buffer vector) {
        owner.free(vector);
    }

    @Override
    public void rejoin() {
        throw new IllegalStateException(
                "A sub-group ends with its view. Call rejoin() on the whole Group, and then split it again");
    }
}
