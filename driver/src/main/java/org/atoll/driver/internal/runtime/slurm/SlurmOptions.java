package org.atoll.driver.internal.runtime.slurm;

import java.util.List;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.reef.Binding;
import org.jspecify.annotations.Nullable;

/**
 * What the client tells the driver of the job's place on the cluster.
 *
 * @param enclosingJob the user's allocation, if the client runs in one
 * @param needed how many evaluators the job cannot start without
 * @param sharedPaths those of {@link SharedPaths}
 */
record SlurmOptions(
        @Nullable String enclosingJob,
        int needed,
        StepSize size,
        @Nullable String partition,
        @Nullable String constraint,
        List<String> sharedPaths) {
    /** The options, as JSON. */
    @NamedParameter(doc = "The job's place on the cluster.")
    static final class Encoded implements Name<String> {
        private Encoded() {}
    }

    Binding binding() {
        return Binding.of(Encoded.class, Json.write(this));
    }
}
