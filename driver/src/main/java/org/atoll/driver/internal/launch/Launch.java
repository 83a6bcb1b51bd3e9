package org.atoll.driver.internal.launch;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.internal.membership.Outcome;

/** The client's side of a job, from its checks to its result. */
public final class Launch {
    /** The caller's listeners. */
    public record Observer(BiConsumer<String, Path> submitted, Consumer<URI> page, Consumer<JobEvent> events) {}

    private Launch() {}

    public static JobResult run(JobSpec spec, Observer observer) {
        return Ending.of(Outcome.of(Outcome.Kind.FAILED, "No runtime is available"), Optional.empty());
    }
}
