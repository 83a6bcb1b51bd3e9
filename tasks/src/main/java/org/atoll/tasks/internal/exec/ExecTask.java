package org.atoll.tasks.internal.exec;

import java.io.File;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Network;
import org.atoll.operators.Group;
import org.atoll.parameters.Cores;
import org.atoll.parameters.MaxAttempts;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;

/** Runs one rank of an external program. An interrupt ends the program, and all that it started. */
public final class ExecTask implements Task {
    private static final Path SHIPPED_FILES = Path.of("reef", "global");

    /** The {@code atoll} script changes the JVMs' locale, and saves each variable under this prefix; empty if unset. */
    private static final String ORIGINAL = "ATOLL_ORIGINAL_";

    /** Java, like a shell, reports a death by signal N as this plus N. */
    private static final int SIGNALLED = 128;

    /** The program's own failure, of which Java's stack says nothing. */
    private static final class ProgramFailure extends Exception {
        private static final long serialVersionUID = 1L;

        ProgramFailure(String message) {
            super(message, null, false, false);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // The user reads this, and the class's name would be noise.
        public String toString() {
            return String.valueOf(getMessage());
        }
    }

    private final Group group;
    private final Network network;
    private final Reporter reporter;
    private final JobInfo job;
    private final Program program;
    private final int cores;
    private final int maxAttempts;

    @Inject
    ExecTask(
            Group group,
            Network network,
            Reporter reporter,
            JobInfo job,
            @Parameter(Program.Encoded.class) String program,
            @Parameter(Cores.class) int cores,
            @Parameter(MaxAttempts.class) int maxAttempts) {
        this.group = group;
        this.network = network;
        this.reporter = reporter;
        this.job = job;
        this.program = Json.read(program, Program.class);
        this.cores = cores;
        this.maxAttempts = maxAttempts;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        Path folder = workingFolder();
        String name = program.words().get(0);
        requireExecutable(name, folder, "Give its path, or ship it with --file and call it as ./NAME.");
        requireExecutable("setsid", folder, "atoll exec needs Linux, with util-linux.");
        ProcessBuilder builder = new ProcessBuilder(program.words()).directory(folder.toFile());
        addDefaults(builder.environment(), folder);
        restoreLocale(builder.environment());
        addElasticState(builder.environment());
        int rank = group.rank();
        builder.environment().putAll(Ranks.reserve(group, network).environment(rank, program.ownGpus()));
        // No program may start before every reservation has been given up.
        group.barrier();
        int status = run(builder, "[" + rank + "] ");
        if (status != 0) {
            throw new ProgramFailure("Rank " + rank + " of " + name + " exited with status " + status
                    + (status > SIGNALLED && status <= SIGNALLED + 64 ? " (signal " + (status - SIGNALLED) + ")" : ""));
        }
        return new byte[0];
    }

    private int run(ProcessBuilder builder, String prefix) throws IOException, InterruptedException {
        ProcessGroup group = ProcessGroup.start(builder, Duration.ofMillis(program.graceMillis()));
        LineSplitter out = new LineSplitter("exec-out", group.out(), line -> reporter.out(prefix + line));
        LineSplitter err = new LineSplitter("exec-err", group.err(), line -> reporter.err(prefix + line));
        // An evaluator that gets SIGTERM outlives its program, so that the next start does not overlap this one.
        Thread hook = new Thread(group::close, "atoll-exec-end");
        try (group) {
            // Inside the try, since it throws if the JVM is ending already.
            Runtime.getRuntime().addShutdownHook(hook);
            return group.leader().waitFor();
        } finally {
            removeOrAwaitExit(hook);
            out.drain();
            err.drain();
        }
    }

    /**
     * The status of a program that was ended with its evaluator means nothing, and the evaluator's death is the news.
     */
    private static void removeOrAwaitExit(Thread hook) throws InterruptedException {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            Thread.currentThread().join();
        }
    }

    /** Adds what torchrun says of the run. Lightning takes {@code RANK} only if it finds the run's id. */
    private void addElasticState(Map<String, String> environment) {
        // A rank that scaling has added is on its first attempt, and all must agree.
        int[] restarts = {job.attempt() - 1};
        group.broadcast(restarts, 0);
        environment.put("TORCHELASTIC_RUN_ID", program.runId());
        environment.put("TORCHELASTIC_RESTART_COUNT", Integer.toString(restarts[0]));
        environment.put("TORCHELASTIC_MAX_RESTARTS", Integer.toString(maxAttempts - 1));
        // Rank 0 serves the rendezvous store, since no agent does.
        environment.put("TORCHELASTIC_USE_AGENT_STORE", "False");
    }

    private static void restoreLocale(Map<String, String> environment) {
        for (String name : List.of("LC_ALL", "LC_CTYPE")) {
            String original = environment.remove(ORIGINAL + name);
            if (original != null && original.isEmpty()) {
                environment.remove(name);
            } else if (original != null) {
                environment.put(name, original);
            }
        }
    }

    private void addDefaults(Map<String, String> environment, Path folder) throws IOException {
        environment.put("PWD", folder.toString());
        environment.put("ATOLL_ATTEMPT", Integer.toString(job.attempt()));
        environment.putIfAbsent("OMP_NUM_THREADS", Integer.toString(cores));
        environment.putIfAbsent("PYTHONUNBUFFERED", "1");
        environment.putIfAbsent("TORCH_NCCL_ASYNC_ERROR_HANDLING", "1");
        // Gloo would listen wherever the host's name resolves to, and NCCL guess, where peers may not reach them.
        NetworkInterface device = NetworkInterface.getByInetAddress(network.address());
        if (device != null) {
            environment.putIfAbsent("GLOO_SOCKET_IFNAME", device.getName());
            // Without the sign, NCCL takes the name for a prefix.
            environment.putIfAbsent("NCCL_SOCKET_IFNAME", "=" + device.getName());
        }
    }

    /** Shipped files are copied, so that what one rank or attempt does to them reaches no other, nor the originals. */
    private Path workingFolder() throws IOException {
        Path client = Path.of(program.clientFolder());
        if (program.files().isEmpty() && program.archives().isEmpty() && Files.isDirectory(client)) {
            return client;
        }
        Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "exec-");
        for (String name : program.files()) {
            // YARN does not keep a file's mode.
            Files.copy(SHIPPED_FILES.resolve(name), folder.resolve(name))
                    .toFile()
                    .setExecutable(true);
        }
        for (String name : program.archives()) {
            Files.createSymbolicLink(folder.resolve(name), Path.of(name).toAbsolutePath());
        }
        return folder;
    }

    private void requireExecutable(String name, Path folder, String remedy) {
        Stream<Path> places = name.contains("/")
                ? Stream.of(folder)
                : Stream.of(System.getenv()
                                .getOrDefault("PATH", "/bin:/usr/bin")
                                .split(File.pathSeparator, -1))
                        .map(folder::resolve);
        if (places.map(place -> place.resolve(name))
                .noneMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file))) {
            throw new BadInputException("'" + name + "' is not an executable file "
                    + (name.contains("/") ? "" : "on the PATH ") + "on "
                    + network.address().getHostAddress() + ". " + remedy);
        }
    }
}
