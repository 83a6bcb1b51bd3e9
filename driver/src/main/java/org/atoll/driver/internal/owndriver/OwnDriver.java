package org.atoll.driver.internal.owndriver;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.reef.client.FailedRuntime;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.api.driver.GroupCommServiceDriver;
import org.apache.reef.proto.ReefServiceProtos.RuntimeErrorProto;
import org.apache.reef.runtime.common.client.api.JobSubmissionEvent;
import org.apache.reef.runtime.common.client.api.JobSubmissionHandler;
import org.apache.reef.tang.ClassHierarchy;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.wake.remote.impl.ObjectSerializableCodec;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.LegacyLibraries;
import org.atoll.driver.internal.reef.WakeTransports;
import org.jspecify.annotations.Nullable;

/** What either runtime does to launch an application's own REEF driver. */
public final class OwnDriver {
    /** These replace REEF's defaults, so an application that binds either itself keeps its own. */
    private static final List<Binding> GROUPS = List.of(
            Binding.of(GroupCommDriver.class, OwnDriverGroups.class),
            Binding.of(GroupCommServiceDriver.class, OwnDriverGroups.class));

    private static final int MIN_MEMORY_MB = 1024;

    /** What the application has bound of {@code AtollConfiguration}'s parameters. */
    public record Options(@Nullable String javaHome, List<String> archives) {}

    private OwnDriver() {}

    /**
     * Returns the client's bindings. REEF's configuration has bound an implementation of the submission handler
     * already, and Tang refuses a second; but it allows a constructor beside it, and prefers that.
     */
    public static Configuration client(
            Class<? extends ExternalConstructor<Network>> network,
            Class<? extends ExternalConstructor<JobSubmissionHandler>> submissions) {
        LegacyLibraries.allow();
        List<Binding> bindings = new ArrayList<>(WakeTransports.bindings());
        bindings.add(Binding.of(Network.class, network));
        bindings.add(Binding.of(JobSubmissionHandler.class, submissions));
        return Binding.build(bindings);
    }

    /** Returns the driver's bindings: Atoll's groups, then the application's own, then those of the runtime. */
    public static List<Binding> bindings(Configuration theirs, List<Binding> runtime) {
        ClassHierarchy classes = theirs.getClassHierarchy();
        return Binding.override(Binding.override(GROUPS, Binding.allOf(theirs), classes), runtime, classes);
    }

    /** REEF's local runtime ignores a driver's request, so programs rely on more than its default of 256 MB. */
    public static int memoryMb(JobSubmissionEvent job) {
        return Math.max(MIN_MEMORY_MB, job.getDriverMemory().orElse(0));
    }

    /** REEF's client hears only what a driver says, and without this would wait for ever for one that was killed. */
    public static FailedRuntime lost(String job, String message) {
        byte[] cause = new ObjectSerializableCodec<Exception>().encode(new IOException(message));
        return new FailedRuntime(RuntimeErrorProto.newBuilder()
                .setName("atoll")
                .setIdentifier(job)
                .setMessage(message)
                .setException(ByteString.copyFrom(cause))
                .build());
    }
}
