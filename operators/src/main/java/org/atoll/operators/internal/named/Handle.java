package org.atoll.operators.internal.named;

import org.apache.reef.io.network.group.api.operators.GroupCommOperator;
import org.apache.reef.tang.annotations.Name;

/** One task's end of a named operator. */
abstract class Handle<T> implements GroupCommOperator {
    final Port<T> port;

    Handle(Port<T> port) {
        this.port = port;
    }

    @Override
    public final Class<? extends Name<String>> getOperName() {
        return port.name();
    }

    @Override
    public final Class<? extends Name<String>> getGroupName() {
        return port.groupName();
    }

    /** Does nothing: the first operation waits for the group by itself. */
    @Override
    public final void initialize() {}

    /** Returns the number of the group's latest view. */
    @Override
    public final int getVersion() {
        return port.group().view();
    }
}
