package org.atoll.driver.internal.runtime.slurm.commands;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.core.internal.net.Sleep;
import org.atoll.tasks.internal.storage.Retry;
import org.jspecify.annotations.Nullable;

/** Slurm's commands, each within a time limit. Safe for many threads. */
public final class Slurm {
    private static final Logger LOG = Logger.getLogger(Slurm.class.getName());

    /** Longer than the commands' own patience with a busy controller. */
    private static final Duration LIMIT = Duration.ofMinutes(2);

    public static final Duration RETRY_PAUSE = Duration.ofSeconds(2);

    /** An allocation that is not given back would be charged until its time limit. */
    private static final String CANCEL_LATER = "trap '' HUP; cd /;"
            + " (for try in $(seq 100); do scancel --quiet \"$@\" && break; sleep 10; done) > /dev/null 2>&1 &";

    /**
     * Three of these say where the cluster is. The others describe the client's own job or step, and would shape new
     * ones, or are the user's filters for what the commands show.
     */
    private static final Pattern INHERITED =
            Pattern.compile("SLURM_(?!CONF|CLUSTERS|JWT)\\w+|(SINFO|SQUEUE|SCANCEL|SCONTROL)_\\w+");

    private static final Pattern OUTAGE = Pattern.compile(
            "Unable to contact slurm controller|Socket timed out|Zero Bytes were|in standby mode|Rate limit exceeded"
                    + "|temporarily un|Connection refused|Connection reset|gave no answer");

    /** A command has failed, and the message quotes it. */
    public static final class Failure extends IOException {
        private static final long serialVersionUID = 1L;

        public Failure(String message) {
            super(message);
        }
    }

    /** Follows a running command, whose output and errors go to one file. */
    public interface Watcher<T> {
        T watch(Process process, Path output) throws IOException, InterruptedException;
    }

    private Slurm() {}

    /** Returns the allocation that this process runs in, if any. */
    public static Optional<String> enclosingJob() {
        return Optional.ofNullable(System.getenv("SLURM_JOB_ID")).filter(id -> !id.isEmpty());
    }

    /** Returns the words of a command that is to know nothing of the enclosing job. */
    public static List<String> command(List<String> words) {
        List<String> command = new ArrayList<>(List.of("env"));
        System.getenv().keySet().stream()
                .filter(INHERITED.asMatchPredicate())
                .forEach(name -> command.addAll(List.of("-u", name)));
        command.addAll(words);
        return command;
    }

    /** Returns what a command prints, or throws what it says of its failure. */
    public static String run(String... words) throws IOException {
        return watch(command(List.of(words)), (process, output) -> {
            if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                throw new Failure("Slurm's " + words[0] + " gave no answer within " + LIMIT.toSeconds() + " s");
            }
            String text = new String(Files.readAllBytes(output), StandardCharsets.UTF_8).strip();
            if (process.exitValue() != 0) {
                throw new Failure("Slurm's " + words[0] + " failed: " + text);
            }
            return text;
        });
    }

    /** Starts a command, and kills it once the watcher has returned. */
    public static <T> T watch(List<String> command, Watcher<T> watcher) throws IOException {
        Path output = Files.createTempFile("atoll-slurm-", "");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.getOutputStream().close();
            return watcher.watch(process, output);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }

    /** Tells whether a command's complaint is of a controller that is restarting, failing over or overloaded. */
    public static boolean isOutage(@Nullable String complaint) {
        return complaint != null && OUTAGE.matcher(complaint).find();
    }

    /** Asks until the controller answers or the time is up. {@code waiting} hears the first complaint. */
    public static <T> T patiently(Duration limit, Consumer<String> waiting, Retry.Operation<T> query)
            throws IOException {
        long deadlineNanos = System.nanoTime() + limit.toNanos();
        for (boolean first = true; ; first = false) {
            try {
                return query.run();
            } catch (IOException e) {
                if (!isOutage(e.getMessage()) || System.nanoTime() - deadlineNanos > 0) {
                    throw e;
                } else if (first) {
                    waiting.accept(e.getMessage() + ". Waiting for the controller.");
                }
            }
            Sleep.of(RETRY_PAUSE);
        }
    }

    /** Returns the errors among a command's lines as one sentence, which is empty if there are none. */
    public static String errors(List<String> lines) {
        return lines.stream()
                .filter(line -> line.matches("(srun|salloc): error: .*"))
                .map(line -> line.split(": ", 3)[2].strip())
                .collect(Collectors.joining("; "));
    }

    /** Returns the first value of a field in the output of {@code scontrol show}. */
    public static Optional<String> field(String text, String name) {
        Matcher value = Pattern.compile("(?:^|\\s)" + name + " *= *(\\S+)").matcher(text);
        return value.find() ? Optional.of(value.group(1)) : Optional.empty();
    }

    /**
     * Kills the steps and the allocations that bear a job's id as their name. What fails is only logged. If the
     * controller is down, a process stays behind to try again, so that the job's command can end.
     */
    public static void cancel(String job) {
        String user = "--user=" + System.getProperty("user.name");
        try {
            List<String> steps = run("squeue", "--steps", user, "--noheader", "--format=%i %j")
                    .lines()
                    .filter(line -> line.endsWith(" " + job))
                    .map(line -> line.substring(0, line.indexOf(' ')))
                    .toList();
            run("scancel", "--quiet", user, "--name=" + job);
            if (!steps.isEmpty()) {
                // Through the controller, since a node that is lost would hold up the others.
                run(Stream.concat(Stream.of("scancel", "--quiet", "--ctld", "--signal=KILL"), steps.stream())
                        .toArray(String[]::new));
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not end all that Slurm holds of " + job, e);
            if (isOutage(e.getMessage())) {
                cancelLater(user, job);
            }
        }
    }

    private static void cancelLater(String user, String job) {
        try {
            run("/bin/sh", "-c", CANCEL_LATER, "sh", user, "--name=" + job);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not give back the allocations of " + job, e);
        }
    }
}
