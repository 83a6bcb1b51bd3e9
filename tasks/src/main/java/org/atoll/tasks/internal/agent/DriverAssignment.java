package org.atoll.tasks.internal.agent;

import java.util.List;
import javax.inject.Inject;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.operators.GroupException;
import org.atoll.tasks.internal.shards.Assignment;

/** Connects a task's shards to the driver that assigns them. */
final class DriverAssignment implements Assignment {
    private final Agent agent;

    @Inject
    DriverAssignment(Agent agent) {
        this.agent = agent;
    }

    @Override
    public List<Integer> current() {
        return agent.shards();
    }

    @Override
    public boolean hasInput() {
        return agent.spec.shardCount() > 0;
    }

    @Override
    public void checkMayRead() {
        if (agent.isActingAlone) {
            throw new GroupException("The action of Elastic.once reads shards, but it runs on one member, which has"
                    + " only a part of the input. Read them in a step, if need be in a run of one step, reduce what you"
                    + " need into the kept state, and use that in once.");
        }
    }

    @Override
    public void loaded(int shard, long heapBytes) {
        agent.link.send(new ToDriver.Loaded(shard, heapBytes));
    }

    @Override
    public void capacity(long heapBytes) {
        agent.link.send(new ToDriver.Capacity(heapBytes));
    }
}
