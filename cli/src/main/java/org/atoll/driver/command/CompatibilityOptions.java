package org.atoll.driver.command;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * Other forms of a job's options, which every command accepts because existing command lines have them: REEF's, where
 * they differ from Atoll's in more than the name. In Tang, each option takes a value.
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

    @Spec
    private CommandSpec own;

    List<OptionSpec> options() {
        return own.options();
    }

    /** Gives the job's options the values that these stand for, over any default. */
    void translate(Function<String, OptionSpec> options, ParseResult parsed, Terminal terminal) {
        if (local != null) {
            refuse(parsed.hasMatchedOption("--runtime"), "-local and --runtime both choose the runtime");
            options.apply("--runtime").setValue(local ? "local" : "yarn");
        }
        if (receivers != null) {
            refuse(parsed.hasMatchedOption("--workers"), "--receivers is another name for --workers");
            options.apply("--workers").setValue(receivers);
        }
        if (rampUp) {
            refuse(parsed.hasMatchedOption("--min-workers"), "-rampup and --min-workers both say when the job starts");
            Integer workers = options.apply("--workers").getValue();
            int usual = workers == null ? REEF_MIN_PARTS : Math.min(REEF_MIN_PARTS, workers);
            options.apply("--min-workers").setValue(Objects.requireNonNullElse(minParts, usual));
        } else if (parsed.hasMatchedOption("-rampup") && !parsed.hasMatchedOption("--min-workers")) {
            options.apply("--min-workers").setValue(null);
        }
        if (timeout != null) {
            terminal.warn("-timeout has no effect, as in REEF. --operation-timeout bounds the wait in a collective.");
        }
        if (minParts != null && !rampUp) {
            terminal.warn("-minparts has no effect without -rampup true, as in REEF.");
        }
    }

    private static void refuse(boolean both, String reason) {
        if (both) {
            throw new BadInputException(reason + "; give one of them.");
        }
    }
}
