package org.atoll.core.internal.membership;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.view.TaskIds;

/** Which tasks a job has, and whether they fail together. */
public enum JobMode {
    /** Slaves alone; the job ends when all have returned. */
    PEERS,
    /** A master that holds no shards, and whose return ends the job. */
    MASTER_SLAVE,
    /** Peers that start only together, and all start again when one fails. */
    GANG,
    /** A gang, one of whose tasks is a master. */
    MASTER_SLAVE_GANG;

    public static JobMode of(boolean hasMaster, boolean gang) {
        if (gang) {
            return hasMaster ? MASTER_SLAVE_GANG : GANG;
        }
        return hasMaster ? MASTER_SLAVE : PEERS;
    }

    public boolean hasMaster() {
        return this == MASTER_SLAVE || this == MASTER_SLAVE_GANG;
    }

    public boolean isGang() {
        return this == GANG || this == MASTER_SLAVE_GANG;
    }

    /** Returns the ids of the job's tasks, in rank order. */
    public List<String> tasks(int workers) {
        return Stream.concat(
                        hasMaster() ? Stream.of(TaskIds.MASTER) : Stream.empty(),
                        IntStream.range(0, workers).mapToObj(TaskIds::slave))
                .toList();
    }
}
