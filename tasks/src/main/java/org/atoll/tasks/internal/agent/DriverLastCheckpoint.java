package org.atoll.tasks.internal.agent;

import javax.inject.Inject;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.tasks.internal.storage.LastCheckpoint;

/** Makes a checkpoint due as soon as the driver has given notice, and tells the driver when that is saved. */
final class DriverLastCheckpoint implements LastCheckpoint {
    private final Agent agent;
    private volatile boolean saved;

    @Inject
    DriverLastCheckpoint(Agent agent) {
        this.agent = agent;
    }

    @Override
    public boolean isWanted() {
        return agent.member.preempted().isDone() && !saved;
    }

    @Override
    public void checkMaySave() {
        agent.partialResults.requireNone("began to save a checkpoint");
    }

    @Override
    public void saved() {
        if (isWanted()) {
            saved = true;
            agent.link.send(new ToDriver.Saved());
        }
    }
}
