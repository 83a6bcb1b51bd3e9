package org.atoll.driver.internal.runtime.slurm;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Quietly;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;
import org.jspecify.annotations.Nullable;

/**
 * An allocation of the driver's own. The command that holds it ends with its input, so Slurm gets it back however the
 * driver ends. Safe for many threads.
 */
final class Salloc {
    private static final Logger LOG = Logger.getLogger(Salloc.class.getName());
    private static final String READY = "ready ";
    private static final Pattern ID = Pattern.compile("(?:salloc: (?:Pending|Granted) job allocation |ready )(\\d+)");

    private final Process process;
    private final int evaluators;
    private volatile @Nullable String id;
    private volatile boolean ready;
    private volatile @Nullable String lastWords;

    Salloc(Process process, int evaluators) {
        this.process = process;
        this.evaluators = evaluators;
        Daemon.start("atoll-salloc", this::follow);
    }

    /** Puts a request into Slurm's queue. */
    static Salloc request(List<String> options, int evaluators) throws IOException {
        // Without --no-kill the loss of one node would end it. The other option has salloc end its command with it.
        List<String> words = new ArrayList<>(List.of("salloc", "--no-kill", "--kill-command=KILL", "--no-bell"));
        words.addAll(options);
        words.addAll(List.of("/bin/sh", "-c", "echo " + READY + "$SLURM_JOB_ID; exec cat"));
        Process process = new ProcessBuilder(Slurm.command(words))
                .redirectErrorStream(true)
                .start();
        return new Salloc(process, evaluators);
    }

    /** Returns how many it was asked for. */
    int evaluators() {
        return evaluators;
    }

    /** Returns Slurm's id, once the request is in the queue. */
    Optional<String> id() {
        return Optional.ofNullable(id);
    }

    /** Tells whether it has been granted, and its nodes have booted. */
    boolean isReady() {
        return ready;
    }

    /** Once the command has ended, returns what explains an allocation that was never granted. */
    Optional<String> end() {
        return Optional.ofNullable(lastWords);
    }

    /** Gives the allocation back, or takes the request out of the queue. The result completes when that is done. */
    CompletableFuture<Process> release() {
        Quietly.close(process.getOutputStream());
        if (!ready) {
            process.toHandle().destroy();
        }
        return process.onExit();
    }

    private void follow() {
        List<String> said = new ArrayList<>();
        try (BufferedReader lines = process.inputReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                LOG.info(line);
                Matcher number = ID.matcher(line);
                if (number.matches()) {
                    id = number.group(1);
                    ready = line.startsWith(READY);
                } else if (!ready) {
                    said.add(line);
                }
            }
        } catch (IOException e) {
            LOG.log(Level.FINE, "salloc has been killed", e);
        }
        String errors = Slurm.errors(said);
        lastWords = errors.isEmpty() ? String.join("; ", said) : errors;
    }
}
