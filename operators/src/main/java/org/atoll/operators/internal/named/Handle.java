package org.atoll.operators.internal.named;

import org.apache.reef.io.network.group.api.operators.GroupCommOperator;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.tang.annotations.Name;

/** One task's end of a named operator. */
abstract class Handle<T> implements GroupCommOperator {
    final OperatorEnd<T> end;

    Handle(OperatorEnd<T> end) {
        this.end = end;
    }

    @Override
    public final Class<? extends Name<String>> getOperName() {
        return end.name();
    }

    @Override
    public final Class<? extends Name<String>> getGroupName() {
        return end.groupName();
    }

    /** Does nothing: the first operation waits for the group by itself. */
    @Override
    public final void initialize() {}

    /** Returns the number of the group's latest view. */
    @Override
    public final int getVersion() {
        return end.group().view();
    }

    /** Serves the interfaces of all the operators that reduce. */
    public final Reduce.ReduceFunction<T> getReduceFunction() {
        return end.values().function();
    }
}
