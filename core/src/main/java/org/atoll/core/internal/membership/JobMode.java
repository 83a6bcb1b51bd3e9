package org.atoll.core.internal.membership;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.view.TaskIds;

/**
 * Which tasks a job has, and whether they fail together.
 *
 * @param hasMaster whether one task holds no shards, and ends the job when it returns. If not, all have to return
 * @param isGang whether the tasks start only together, and all start again when one fails
 */
public record JobMode(boolean hasMaster, boolean isGang) {
    public static final JobMode PEERS = of(false, false);
    public static final JobMode MASTER_SLAVE = of(true, false);
    public static final JobMode GANG = of(false, true);

    public static JobMode of(boolean hasMaster, boolean gang) {
        return new JobMode(hasMaster, gang);
    }

    /** Returns the ids of the job's tasks, in rank order. */
    public List<String> tasks(int workers) {
        return Stream.concat(
                        hasMaster() ? Stream.of(TaskIds.MASTER) : Stream.empty(),
                        IntStream.range(0, workers).mapToObj(TaskIds::slave))
                .toList();
    }
}
