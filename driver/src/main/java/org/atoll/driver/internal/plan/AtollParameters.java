package org.atoll.driver.internal.plan;

import java.util.List;
import org.apache.reef.tang.annotations.Name;
import org.atoll.parameters.AllocationTimeout;
import org.atoll.parameters.CheckpointAnyFiles;
import org.atoll.parameters.CheckpointAnyInput;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.ComputedShards;
import org.atoll.parameters.Cores;
import org.atoll.parameters.Dimensions;
import org.atoll.parameters.DriverMemory;
import org.atoll.parameters.Encrypt;
import org.atoll.parameters.FailureExpiry;
import org.atoll.parameters.Fanout;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.Memory;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.OperationTimeout;
import org.atoll.parameters.ReplacementTimeout;
import org.atoll.parameters.SuccessProbability;
import org.atoll.parameters.TopologyKind;
import org.atoll.parameters.TopologyUpdateInterval;
import org.atoll.parameters.TransportKind;
import org.atoll.parameters.Workers;
import org.atoll.parameters.internal.JobOption;

/** The classes of {@code org.atoll.parameters}. They are listed, since a search for them would slow every start. */
public final class AtollParameters {
    /** Each section of the help shows its options in this order. */
    static final List<Class<? extends Name<?>>> ALL = List.of(
            Workers.class,
            MinWorkers.class,
            Memory.class,
            Cores.class,
            DriverMemory.class,
            MaxAttempts.class,
            FailureExpiry.class,
            HeartbeatTimeout.class,
            ReplacementTimeout.class,
            AllocationTimeout.class,
            OperationTimeout.class,
            TopologyKind.class,
            Fanout.class,
            TopologyUpdateInterval.class,
            TransportKind.class,
            Encrypt.class,
            ComputedShards.class,
            Dimensions.class,
            SuccessProbability.class,
            CheckpointDirectory.class,
            CheckpointAnyFiles.class,
            CheckpointAnyInput.class);

    private AtollParameters() {}

    /** Returns those that have a {@link JobOption}. */
    public static List<Class<? extends Name<?>>> options() {
        return ALL.stream()
                .filter(parameter -> parameter.isAnnotationPresent(JobOption.class))
                .toList();
    }
}
