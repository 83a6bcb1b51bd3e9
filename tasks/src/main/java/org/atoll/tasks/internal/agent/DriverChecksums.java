package org.atoll.tasks.internal.agent;

import javax.inject.Inject;
import org.atoll.core.internal.control.Replies;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.tasks.internal.shards.Checksums;

/** Asks the driver about each block once, so a task that reads its shards in every pass waits only in the first. */
final class DriverChecksums implements Checksums {
    private final Agent agent;
    private final ChecksumTable accepted = new ChecksumTable();

    @Inject
    DriverChecksums(Agent agent) {
        this.agent = agent;
    }

    @Override
    public boolean accept(ChecksumTable.Block block) {
        if (accepted.contains(block)) {
            return true;
        }
        return Replies.unchecked(() -> agent.blockChecks.ask(agent.link, new ToDriver.CheckBlock(block)))
                && accepted.accept(block.ofFirstVersion());
    }
}
