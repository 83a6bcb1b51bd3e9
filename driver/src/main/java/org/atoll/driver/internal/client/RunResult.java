package org.atoll.driver.internal.client;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.jspecify.annotations.Nullable;

/** How a run has ended. {@code JobResult} documents each part. */
public record RunResult(
        Optional<LoggedEvent.State> state,
        int exitStatus,
        String message,
        Map<String, byte @Nullable []> results,
        Optional<String> id,
        Optional<Path> folder) {
    private static final int FAILED = 1;
    private static final int BAD_INPUT = 2;
    private static final int INTERRUPTED = 130;

    static RunResult of(Outcome outcome, Optional<JobFolder> folder) {
        return of(outcome, Map.of(), folder);
    }

    static RunResult of(Outcome outcome, Map<String, byte @Nullable []> results, Optional<JobFolder> folder) {
        int exitStatus = switch (outcome.kind()) {
            case SUCCEEDED -> 0;
            case FAILED -> FAILED;
            case BAD_INPUT -> BAD_INPUT;
            case KILLED -> INTERRUPTED;
        };
        return new RunResult(
                Optional.of(LoggedEvent.State.of(outcome.kind())),
                exitStatus,
                outcome.message(),
                results,
                folder.map(JobFolder::id),
                folder.map(JobFolder::path));
    }

    static RunResult detached(JobFolder folder) {
        return new RunResult(Optional.empty(), 0, "", Map.of(), Optional.of(folder.id()), Optional.of(folder.path()));
    }
}
