package org.atoll.driver;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.client.RunResult;
import org.atoll.driver.internal.events.LoggedEvent;
import org.jspecify.annotations.Nullable;

/** Gives events and results the types of this package, which the packages below it must not name. */
final class PublicForms {
    private record Result(
            Optional<JobEvent.State> state,
            int exitStatus,
            String message,
            Map<String, byte @Nullable []> results,
            Optional<String> id,
            Optional<Path> folder)
            implements JobResult {}

    private PublicForms() {}

    /** A listener gets just what a reader of {@code events.jsonl} gets. */
    static JobEvent of(LoggedEvent event) {
        return Json.read(Json.write(event), JobEvent.class);
    }

    static JobResult of(RunResult run) {
        Optional<JobEvent.State> state = run.state().map(ended -> JobEvent.State.valueOf(ended.name()));
        return new Result(state, run.exitStatus(), run.message(), run.results(), run.id(), run.folder());
    }
}
