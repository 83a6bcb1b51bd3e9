package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.atoll.core.internal.net.Sleep;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/**
 * The result of a step that does nothing. Slurm takes minutes to call a node down, and a frozen node still accepts
 * connections, so only a step can tell whether one works.
 */
sealed interface Probe {
    /** Counted from the launch, since a busy controller says nothing about the node. */
    Duration NODE_LIMIT = Duration.ofSeconds(5);

    Duration CONTROLLER_LIMIT = Duration.ofMinutes(2);

    /** The step ran. */
    record Passed() implements Probe {}

    /** The controller did not let the step start. */
    record Refused(String reason) implements Probe {}

    /** The node did not run the step. */
    record Unanswered() implements Probe {}

    /** Runs the step, and blocks for that long. */
    static Probe of(List<String> srun) {
        List<String> words = new ArrayList<>(srun);
        words.addAll(List.of("--verbose", "/bin/true"));
        try {
            return Slurm.watch(words, Probe::watch);
        } catch (IOException e) {
            return new Refused(String.valueOf(e.getMessage()));
        }
    }

    private static Probe watch(Process step, Path output) throws IOException {
        // The waits are added up, so that time in which this process was suspended does not count.
        Duration period = Duration.ofMillis(20);
        Duration left = CONTROLLER_LIMIT;
        boolean launched = false;
        for (; step.isAlive() && !left.isNegative(); left = left.minus(period)) {
            if (!launched && wasLaunched(output)) {
                launched = true;
                left = NODE_LIMIT;
            }
            Sleep.of(period);
        }
        if (!step.isAlive() && step.exitValue() == 0) {
            return new Passed();
        } else if (wasLaunched(output)) {
            return new Unanswered();
        }
        return new Refused(step.isAlive() ? "the controller gave no answer" : Slurm.errors(lines(output)));
    }

    private static boolean wasLaunched(Path output) throws IOException {
        return lines(output).stream().anyMatch(line -> line.startsWith("srun: launching "));
    }

    private static List<String> lines(Path output) throws IOException {
        return Files.readAllLines(output, StandardCharsets.ISO_8859_1);
    }
}
