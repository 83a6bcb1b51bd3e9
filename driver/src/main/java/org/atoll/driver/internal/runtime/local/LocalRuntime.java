package org.atoll.driver.internal.runtime.local;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.reef.runtime.common.files.REEFFileNames;
import org.apache.reef.tang.formats.ConfigurationSerializer;
import org.atoll.core.internal.net.Encryption;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.Planner;
import org.atoll.driver.internal.plan.ResourceDemand;
import org.atoll.driver.internal.plan.UserClasses;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.reef.TangJson;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.ProcessPaths;

/** Runs jobs on this machine. */
public final class LocalRuntime implements JobRuntime {
    /** What an evaluator takes before its task has done anything. */
    private static final long IDLE_EVALUATOR_BYTES = 64 << 20;
    /** Any machine that runs Java can hold this many, so smaller jobs do not take the time to ask. */
    private static final int FEW_EVALUATORS = 16;
    /** REEF sets up every slot at the start; these are what {@code atoll scale} can grow into. */
    private static final int MIN_SLOTS = 64;

    /**
     * How a driver on this machine gets its evaluators.
     *
     * @param bindings what that class needs
     * @param peers where they may run, if not here
     * @param cancel takes the id of a job that has ended, and ends what it has elsewhere. The client calls it, since a
     *     driver that was killed cannot
     */
    public record Launch(
            Class<? extends LocalEvaluators> evaluators,
            List<Binding> bindings,
            LocalNetwork.Peers peers,
            Consumer<String> cancel) {}

    @Override
    public Handle submit(JobRequest request) throws IOException {
        check(request);
        JobPlan plan = request.plan(newId("local"), LocalRuntime::stage);
        return start(
                request,
                request.createFolder(plan.id()),
                plan,
                new Launch(LocalEvaluators.class, List.of(), LocalNetwork.Peers.NONE, job -> {}));
    }

    @Override
    public Handle attach(JobFolder folder) {
        return attach(folder, job -> {});
    }

    /** Finds a job that was started with this {@link Launch#cancel}. */
    public static Handle attach(JobFolder folder, Consumer<String> cancel) {
        return new HostBoundJob(folder, new LocalJob(folder, null, cancel));
    }

    /** Refuses a job that cannot run on this machine. */
    public static void check(JobRequest request) throws IOException {
        JobSpec spec = request.spec();
        ResourceDemand demand = request.demand();
        // The JDK and the interface are looked up again later. Here a wrong one is refused before the job has a folder.
        DriverProcess.java(spec.processes().javaHome());
        if (demand.evaluators() > FEW_EVALUATORS && demand.evaluators() > capacity()) {
            throw new BadInputException("This machine's memory holds at most " + capacity() + " evaluators, not "
                    + demand.evaluators() + "; lower --workers.");
        }
        LocalNetwork.addressOf(interfaceName(spec));
        LocalNetwork.requirePorts(spec.processes(), demand.needed());
    }

    /** The job's processes see this machine's files, so its input and its outputs stay where they are. */
    public static String stage(Path path, Planner.Use use) throws IOException {
        return switch (use) {
            case INPUT -> path.toString();
            case OUTPUT_FILE -> outputFile(path);
            case SHARED_FOLDER, OUTPUT_FOLDER -> sharedFolder(path);
        };
    }

    /** Ids sort by time, as in {@code local-20260131-235959-3fa20c}. */
    public static String newId(String runtime) {
        LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
        int date = now.getYear() * 10_000 + now.getMonthValue() * 100 + now.getDayOfMonth();
        int time = 1_000_000 + now.getHour() * 10_000 + now.getMinute() * 100 + now.getSecond();
        return runtime + "-" + date + "-" + Integer.toString(time).substring(1) + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt(), 6);
    }

    private static String outputFile(Path path) throws IOException {
        if (Files.exists(path) && ProcessPaths.dependsOnProcess(path)) {
            throw new BadInputException("Cannot write " + path
                    + ": it means another file to the task that writes it. Name a file or a named pipe.");
        }
        return "file:" + path;
    }

    private static String sharedFolder(Path path) {
        try {
            Files.createDirectories(path);
        } catch (IOException e) {
            throw new BadInputException("Cannot use " + path + " as a folder (" + e + "); name another.", e);
        }
        return "file:" + path;
    }

    /** Starts the driver as a child of this process. */
    public static Handle start(JobRequest request, JobFolder folder, JobPlan planned, Launch launch)
            throws IOException {
        try {
            return copyAndStart(request, folder, planned, launch);
        } catch (IOException | RuntimeException e) {
            LocalFiles.delete(folder.work());
            throw e;
        }
    }

    private static Handle copyAndStart(JobRequest request, JobFolder folder, JobPlan planned, Launch launch)
            throws IOException {
        LocalCopies copies = new LocalCopies(folder.work());
        JobPlan plan = copies.inputFiles(request.files(), planned);
        REEFFileNames names = new REEFFileNames();
        Path home = folder.work().resolve("driver");
        Path shipped = Files.createDirectories(home.resolve(names.getGlobalFolderPath()));
        for (Path file : request.spec().program().files()) {
            Files.copy(file, shipped.resolve(file.getFileName()));
        }
        JvmCommand command = command(request, folder, copies, plan.encryption(), launch.peers);
        request.files().requireUnchanged();
        int slots = Math.max(MIN_SLOTS, 2 * request.demand().evaluators());
        List<Binding> bindings = new ArrayList<>(LocalDriverSetup.of(plan, folder, slots, launch.evaluators));
        bindings.addAll(launch.bindings);
        bindings.addAll(command.forEvaluators());

        Path file = Files.writeString(home.resolve("driver.json"), TangJson.write(bindings));
        List<String> driver = command.driver(request.demand().driverMb(), file.toString());
        // A cluster that ends a batch job sends SIGTERM to all its processes, and the driver must see the job out.
        ProcessBuilder builder = DriverProcess.of(
                        driver, home, !launch.peers.hosts().isEmpty())
                .redirectErrorStream(true)
                .redirectOutput(folder.driverLog().toFile());
        builder.environment().putAll(request.spec().processes().environment());
        Process process = builder.start();
        JobFolder.write(folder.driverPid(), Long.toString(process.pid()));
        return new LocalJob(folder, process, launch.cancel);
    }

    private static JvmCommand command(
            JobRequest request, JobFolder folder, LocalCopies copies, Encryption encryption, LocalNetwork.Peers peers)
            throws IOException {
        JobSpec spec = request.spec();
        Path java = DriverProcess.java(spec.processes().javaHome());
        List<String> options = new ArrayList<>();
        options.add(JobProcesses.mark(folder.id()));
        options.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.work().resolve("tmp")));
        List<Path> own = UserClasses.ownClassPath();
        Optional<ClassArchive.Held> archive =
                ClassArchive.of(own.get(0), java).hold(peers.hosts().isEmpty());
        List<Path> entries = new ArrayList<>();
        archive.ifPresent(held -> {
            options.addAll(held.options());
            entries.add(held.jar());
        });
        entries.addAll(copies.ownClassPath(own.subList(entries.size(), own.size())));
        entries.addAll(copies.classPath(spec.program().jars()));
        options.addAll(request.classes().jvmOptions());
        options.addAll(spec.processes().jvmOptions());
        List<Binding> bootstrap = new ArrayList<>(LocalNetwork.bindings(
                folder.secretFile(),
                interfaceName(spec),
                peers,
                spec.processes().ports(),
                encryption));
        bootstrap.add(Binding.of(ConfigurationSerializer.class, TangJson.class));
        String classPath =
                entries.stream().map(entry -> spell(entry, folder)).collect(Collectors.joining(File.pathSeparator));
        return new JvmCommand(
                java.toString(), classPath, options, spec.processes().taskJvmOptions(), bootstrap);
    }

    /**
     * A class path cannot name a job's folder that has a colon. Each JVM runs in a folder directly below {@code work}.
     */
    private static String spell(Path entry, JobFolder folder) {
        return entry.startsWith(folder.work()) && folder.work().toString().contains(File.pathSeparator)
                ? "../" + folder.work().relativize(entry)
                : entry.toString();
    }

    private static String interfaceName(JobSpec spec) {
        return Objects.requireNonNullElse(spec.processes().networkInterface(), "");
    }

    private static long capacity() {
        return ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                        .getTotalMemorySize()
                / IDLE_EVALUATOR_BYTES;
    }
}
