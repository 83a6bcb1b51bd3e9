package org.atoll.driver.command;

import org.atoll.driver.Job;
import org.atoll.parameters.TopologyUpdateInterval;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Options that say nothing new about a job, and that every command accepts because existing command lines have them:
 * REEF's, where they differ from Atoll's in more than the name, and one short form of {@code --set}. In Tang, each
 * option takes a value.
 */
final class CompatibilityOptions {
    private static final int REEF_MIN_PARTS = 2;

    /** Not a second name of {@code --workers}, because picocli's errors would then call that by this longer one. */
    @Option(
            names = {"--receivers", "-receivers"},
            hidden = true)
    private @Nullable Integer receivers;

    @Option(names = "-local", arity = "1", hidden = true)
    private @Nullable Boolean local;

    @Option(names = "-rampup", arity = "1", hidden = true)
    private boolean rampUp;

    @Option(names = "-minparts", hidden = true)
    private @Nullable Integer minParts;

    @Option(names = "-timeout", hidden = true)
    private @Nullable Integer timeout;

    @Option(
            names = "--topology-update-every",
            paramLabel = "N",
            description = "Iterations between checks for newcomers (default: 1).")
    private @Nullable Integer topologyUpdateInterval;

    void apply(Job job, Terminal terminal) {
        if (topologyUpdateInterval != null) {
            job.set(TopologyUpdateInterval.class, topologyUpdateInterval);
        }
        if (timeout != null) {
            terminal.warn("-timeout has no effect, as in REEF. --operation-timeout bounds the wait in a collective.");
        }
        if (minParts != null && !rampUp) {
            terminal.warn("-minparts has no effect without -rampup true, as in REEF.");
        }
    }

    @Nullable
    String runtime(@Nullable String runtime) {
        if (local == null) {
            return runtime;
        }
        if (runtime != null) {
            throw new BadInputException("-local and --runtime both choose the runtime; give one of them.");
        }
        return local ? "local" : "yarn";
    }

    @Nullable
    Integer workers(@Nullable Integer workers) {
        if (workers != null && receivers != null) {
            throw new BadInputException("--receivers is another name for --workers; give one of them.");
        }
        return workers == null ? receivers : workers;
    }

    @Nullable
    Integer minWorkers(@Nullable Integer minWorkers, @Nullable Integer workers) {
        if (!rampUp) {
            return minWorkers;
        }
        if (minWorkers != null) {
            throw new BadInputException("-rampup and --min-workers both say when the job starts; give one of them.");
        }
        if (minParts != null) {
            return minParts;
        }
        return workers == null ? REEF_MIN_PARTS : Math.min(REEF_MIN_PARTS, workers);
    }
}
