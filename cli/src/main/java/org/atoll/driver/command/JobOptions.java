package org.atoll.driver.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.reef.tang.annotations.Name;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.internal.client.EventPrinter;
import org.atoll.driver.internal.client.LateEvents;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.runtime.OptionScope;
import org.atoll.driver.internal.spi.JobSpec;
import org.atoll.parameters.AllocationTimeout;
import org.atoll.parameters.Cores;
import org.atoll.parameters.DriverMemory;
import org.atoll.parameters.Encrypt;
import org.atoll.parameters.FailureExpiry;
import org.atoll.parameters.Fanout;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.Memory;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.OperationTimeout;
import org.atoll.parameters.ReplacementTimeout;
import org.atoll.parameters.TopologyKind;
import org.atoll.parameters.TransportKind;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The options of every command that starts a job, as a picocli {@code @Mixin}. An option that is not given sets
 * nothing, so the job's own configuration, or else the named parameter's default, holds.
 */
public final class JobOptions {
    /** The one option of a job whose name a command may take for itself. */
    public static final String OUTPUT = "--output";

    private static final Pattern PORT_RANGE = Pattern.compile("(\\d{1,5})-(\\d{1,5})");

    /** The longest names of the options that say where a job runs, or on how many workers. */
    private static final List<String> PLACING = List.of("--workers", "--receivers", "--runtime", "-local");

    @Option(
            names = "--runtime",
            paramLabel = "local|threads|yarn|slurm",
            description = "Where the job runs (default: local).")
    private @Nullable String runtime;

    @Option(
            names = {"--workers", "-splits"},
            paramLabel = "N",
            description = "The workers, not counting a master; or --receivers (default: 2).")
    private @Nullable Integer workers;

    @Option(
            names = "--min-workers",
            paramLabel = "N",
            description = "Start with this many; the rest join later (default: all).")
    private @Nullable Integer minWorkers;

    @Option(
            names = {"--memory", "-memory"},
            paramLabel = "MB",
            description = "The memory of each worker (default: 1024).")
    private @Nullable Integer memory;

    @Option(names = "--cores", paramLabel = "N", description = "The cores of each worker (default: 1).")
    private @Nullable Integer cores;

    @Option(
            names = "--topology",
            paramLabel = "auto|flat|tree|ring",
            description = "How workers are connected (default: auto).")
    private @Nullable String topology;

    @Option(
            names = {"--fanout", "-fanout"},
            paramLabel = "N",
            description = "Children of a tree's node; 0 lets Atoll choose (default: 0).")
    private @Nullable Integer fanout;

    @Option(
            names = "--transport",
            paramLabel = "auto|tcp|shm",
            description = "How bytes travel between workers (default: auto).")
    private @Nullable String transport;

    @Option(names = "--max-attempts", paramLabel = "N", description = "Tries for each worker (default: 4).")
    private @Nullable Integer maxAttempts;

    @Option(
            names = "--heartbeat-timeout",
            paramLabel = "SECONDS",
            description = "The silence that evicts a worker (default: 15).")
    private @Nullable Double heartbeatTimeout;

    @Option(
            names = "--allocation-timeout",
            paramLabel = "SECONDS",
            description = "The wait for workers that the job needs (default: 600).")
    private @Nullable Double allocationTimeout;

    @Option(
            names = "--operation-timeout",
            paramLabel = "SECONDS",
            description = "The wait in one collective (default: 1800).")
    private @Nullable Double operationTimeout;

    @Option(
            names = "--job-dir",
            paramLabel = "DIR",
            description = "The folder for events and logs (default: ~/.atoll/jobs/ID).")
    private @Nullable Path jobDir;

    @Option(names = "--json", description = "Prints one JSON object on standard output.")
    private boolean json;

    @Option(names = "--name", paramLabel = "NAME", description = "The job's name (default: the command's).")
    private @Nullable String name;

    @Option(
            names = "--queue",
            paramLabel = "NAME",
            description = "The YARN queue or Slurm partition (default: the cluster's).")
    private @Nullable String queue;

    @Option(names = "--java-home", paramLabel = "DIR", description = "The JDK of the driver and the workers.")
    private @Nullable String javaHome;

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "For their JVMs, as in --jvm-option=-Xss4m. Repeatable.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--interface",
            paramLabel = "NAME",
            description = "The network interface to listen on (a local job: loopback).")
    private @Nullable String networkInterface;

    @Option(names = "--port-range", paramLabel = "FIRST-LAST", description = "The ports to listen on (default: any).")
    private @Nullable String portRange;

    @Option(names = "--detach", description = "On YARN, prints the job's id and leaves it running.")
    private boolean detach;

    @Option(
            names = "--replacement-timeout",
            paramLabel = "SECONDS",
            description = "The survivors' wait for replacements (default: 15).")
    private @Nullable Double replacementTimeout;

    @Option(
            names = "--task-jvm-option",
            paramLabel = "TASK=OPTION",
            description = "For one worker's JVM, as in SlaveTask-0=-Xlog:gc. Repeatable.")
    private List<String> taskJvmOptions = new ArrayList<>();

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "Sets a variable for the workers. Repeatable.")
    private List<String> variables = new ArrayList<>();

    @Option(names = "--show-output", description = "Shows the workers' System.out and System.err here too.")
    private boolean showOutput;

    @Option(
            names = "--encrypt",
            paramLabel = "auto|always|never",
            description = "Which connections use TLS; auto means those between hosts (default: auto).")
    private @Nullable String encrypt;

    @Option(
            names = "--failure-expiry",
            paramLabel = "SECONDS",
            description = "The age at which a failure stops counting (default: 86400).")
    private @Nullable Double failureExpiry;

    @Option(names = "--driver-memory", paramLabel = "MB", description = "The memory of the driver (default: 1024).")
    private @Nullable Integer driverMemory;

    @Option(names = "--node-label", paramLabel = "LABEL", description = "Runs only on the cluster's nodes with it.")
    private @Nullable String nodeLabel;

    @Option(
            names = "--resource",
            paramLabel = "NAME=AMOUNT",
            description = "For each worker, as in yarn.io/gpu=1. Repeatable.")
    private Map<String, Long> resources = new LinkedHashMap<>();

    @Option(names = "--priority", paramLabel = "N", description = "On YARN, the job's priority in its queue.")
    private @Nullable Integer priority;

    @Option(names = "--tag", paramLabel = "TAG", description = "On YARN, tags the job. Repeatable.")
    private List<String> tags = new ArrayList<>();

    @Option(
            names = "--archive",
            paramLabel = "FILE[#NAME]",
            description = "On YARN, is unpacked beside each process, as NAME. Repeatable.")
    private List<String> archives = new ArrayList<>();

    @Mixin
    private CompatibilityOptions compatibility;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    private final OutputOption output = new OutputOption();
    private final Set<String> printedWarnings = new LinkedHashSet<>();
    private @Nullable Path folder;
    private @Nullable String id;
    private boolean succeeded;

    /** It stands apart because many commands, such as {@code predict}, have an option of this name. */
    private static final class OutputOption {
        @Option(names = OUTPUT, paramLabel = "DIR", description = "Keeps each worker's own folder, as DIR/TASK.")
        private @Nullable String folder;
    }

    /** Picocli makes the mixin, and fills it. */
    public JobOptions() {}

    /** Gives a command that starts a job the option {@code --output}, unless it has its own. */
    public static void addOutputOption(CommandSpec command) {
        for (CommandSpec mixin : List.copyOf(command.mixins().values())) {
            if (mixin.userObject() instanceof JobOptions options && command.findOption(OUTPUT) == null) {
                command.addMixin(OUTPUT, CommandSpec.forAnnotatedObject(options.output));
            }
        }
    }

    /** Returns the longest names of the options that a command has because it starts a job. */
    public static Set<String> namesIn(CommandSpec command) {
        return of(command).map(CommandLine.Model.OptionSpec::longestName).collect(Collectors.toSet());
    }

    private static Stream<CommandLine.Model.OptionSpec> of(CommandSpec command) {
        return command.mixins().values().stream()
                .filter(mixin -> mixin.userObject() instanceof JobOptions || mixin.userObject() instanceof OutputOption)
                .flatMap(mixin -> mixin.options().stream());
    }

    /** Tells whether the command is to print its result with {@link Terminal#json}, and nothing else on that stream. */
    public boolean json() {
        return json;
    }

    /** Tells whether the command is to return once the job has started. */
    public boolean detached() {
        return detach;
    }

    /**
     * For a command that can also work in its own process: tells whether it was given {@code --workers} or
     * {@code --runtime}, under any name or as a default of its own. A default for all jobs does not ask for one.
     *
     * @throws BadInputException if it was not, and the command line has an option that only a job would heed
     */
    public boolean asksForJob() {
        CommandLine.ParseResult parsed = command.commandLine().getParseResult();
        if (PLACING.stream().anyMatch(parsed::hasMatchedOption)
                || (command.defaultValueProvider() instanceof CommandDefaults defaults
                        && PLACING.stream().anyMatch(defaults::isOwn))) {
            return true;
        }
        Optional<String> unheeded = of(command)
                .map(CommandLine.Model.OptionSpec::longestName)
                .filter(option -> !option.equals("--json") && parsed.hasMatchedOption(option))
                .findFirst();
        if (unheeded.isPresent()) {
            throw new BadInputException(unheeded.get() + " is for a job, and this would run in one process."
                    + " Give --workers or --runtime too, or leave that option out.");
        }
        return false;
    }

    /** Returns the folders that the job's archives are unpacked as. */
    public List<String> archiveNames() {
        return archives.stream().map(JobSpec.Cluster::archiveName).toList();
    }

    /** Slurm calls them {@code gpu} or {@code gpu:TYPE}, and YARN {@code yarn.io/gpu} or {@code nvidia.com/gpu}. */
    public boolean asksForGpus() {
        return resources.keySet().stream().anyMatch(name -> name.matches("(.*/)?gpu(:.*)?"));
    }

    /** Returns the job's folder, once it has been submitted. */
    public Optional<Path> folder() {
        return Optional.ofNullable(folder);
    }

    /**
     * Applies these options to the job and runs it. The job's id, folder and page, its failures and its views go to
     * standard error. What tasks print goes to the stream that they chose, or with {@code --json} to standard error.
     *
     * @param events hears every event, on this thread, after it has been shown
     * @return the tasks' results by id, in rank order; nothing if the job was detached, and its id has been printed
     * @throws CommandFailure unless the job succeeded or was detached
     */
    public Optional<Map<String, byte @Nullable []>> run(Job job, Terminal terminal, Consumer<JobEvent> events) {
        apply(job, terminal);
        EventPrinter printer = new EventPrinter(json ? terminal::err : terminal::out, terminal::err);
        job.onPage(page -> terminal.err(EventPrinter.pageLine(page))).onSubmitted((submitted, path) -> {
            id = submitted;
            folder = path;
            terminal.err("Job " + id + ", with its events and logs in " + path);
        });
        JobResult result = runWithWarnings(job, terminal, printer, events);
        terminal.progress("");
        if (result.exitStatus() != 0) {
            throw new CommandFailure(result.exitStatus(), result.message());
        }
        if (result.state().isPresent()) {
            succeeded = true;
            return Optional.of(Collections.unmodifiableMap(result.results()));
        }
        String detachedId = result.id().orElseThrow();
        if (json) {
            Map<String, String> detached = new LinkedHashMap<>();
            detached.put("job", detachedId);
            detached.put("folder", result.folder().orElseThrow().toString());
            terminal.json(detached);
        } else {
            terminal.out(detachedId);
        }
        return Optional.empty();
    }

    /** Gives the job what the command warns of, before and after it. The terminal has printed that already. */
    private JobResult runWithWarnings(Job job, Terminal terminal, EventPrinter printer, Consumer<JobEvent> events) {
        printedWarnings.addAll(terminal.takeWarnings());
        printedWarnings.forEach(job::warning);
        JobResult result = job.run(event -> {
            if (!(event instanceof JobEvent.Warning warning && printedWarnings.contains(warning.message()))) {
                printer.accept(event);
            }
            events.accept(event);
        });
        if (folder != null && id != null) {
            terminal.recordWarnings(new LateEvents(folder, id)::warn);
        }
        return result;
    }

    /** Keeps what the command has made of the job's results in the job's {@code job.json}, if that can be written. */
    public void recordFigures(Map<String, ?> figures) {
        try {
            // Another job may have taken the folder over.
            JobFolder current = folder == null ? null : JobFolder.open(folder);
            if (current != null && current.id().equals(id)) {
                current.recordFigures(figures);
            }
        } catch (IOException | BadInputException e) {
            Logger.getLogger(JobOptions.class.getName()).log(Level.WARNING, "Could not record the figures", e);
        }
    }

    /**
     * Marks a job that had succeeded as failed, since the command has failed on its results. Atoll calls this when a
     * command throws.
     */
    public void recordFailure(CommandFailure failure) {
        if (succeeded && folder != null && id != null) {
            new LateEvents(folder, id)
                    .fail(String.valueOf(failure.getMessage()), failure.exitStatus() == CommandFailure.BAD_INPUT);
        }
    }

    private void apply(Job job, Terminal terminal) {
        List<String> words = new ArrayList<>(List.of(command.name().replaceFirst("^atoll ", "")));
        Optional.ofNullable(command.commandLine())
                .map(CommandLine::getParseResult)
                .ifPresent(parsed -> words.addAll(parsed.originalArgs()));
        job.commandLine(words);
        compatibility.apply(job, terminal);
        given(compatibility.runtime(runtime), job::runtime);
        dropForeignDefaults(job.runtime());
        Integer slaves = compatibility.workers(workers);
        set(job, Workers.class, slaves);
        set(job, MinWorkers.class, compatibility.minWorkers(minWorkers, slaves));
        set(job, Memory.class, memory);
        set(job, Cores.class, cores);
        set(job, TopologyKind.class, topology);
        set(job, Fanout.class, fanout);
        set(job, TransportKind.class, transport);
        set(job, Encrypt.class, encrypt);
        set(job, DriverMemory.class, driverMemory);
        set(job, FailureExpiry.class, failureExpiry);
        set(job, ReplacementTimeout.class, replacementTimeout);
        set(job, MaxAttempts.class, maxAttempts);
        set(job, HeartbeatTimeout.class, heartbeatTimeout);
        set(job, AllocationTimeout.class, allocationTimeout);
        set(job, OperationTimeout.class, operationTimeout);
        given(jobDir, job::jobDir);
        given(queue, job::queue);
        given(javaHome, job::javaHome);
        given(networkInterface, job::networkInterface);
        given(portRange, range -> applyPortRange(job, range));
        jvmOptions.forEach(job::jvmOption);
        given(nodeLabel, job::nodeLabel);
        given(priority, job::priority);
        given(output.folder, job::outputFolder);
        resources.forEach(job::resource);
        tags.forEach(job::tag);
        archives.forEach(job::archive);
        taskJvmOptions.forEach(pair -> split(pair, "--task-jvm-option takes TASK=OPTION", job::jvmOption));
        variables.forEach(pair -> split(pair, "--env takes NAME=VALUE", job::environment));
        if (showOutput) {
            job.showOutput(true);
        }
        job.name(name == null ? command.name() : name).detach(detach);
    }

    /** A default such as a queue is meant for the runtimes that have one, and must not keep a job off the others. */
    private void dropForeignDefaults(String chosen) {
        Set<String> foreign = OptionScope.foreignDefaults(chosen, System.getenv());
        Optional.ofNullable(command.commandLine())
                .map(CommandLine::getParseResult)
                .ifPresent(parsed -> of(command)
                        .filter(option -> foreign.contains(option.longestName())
                                && !parsed.hasMatchedOption(option.longestName()))
                        .forEach(option -> option.setValue(option.initialValue())));
    }

    private static void applyPortRange(Job job, String text) {
        Matcher range = PORT_RANGE.matcher(text);
        if (!range.matches()) {
            throw new BadInputException("--port-range takes two ports, as in 40000-40100, not '" + text + "'.");
        }
        job.portRange(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
    }

    private static void split(String pair, String usage, BiConsumer<String, String> use) {
        int equals = pair.indexOf('=');
        if (equals < 1 || pair.startsWith("-")) {
            throw new BadInputException(usage + ", not '" + pair + "'.");
        }
        use.accept(pair.substring(0, equals), pair.substring(equals + 1));
    }

    private static <T> void set(Job job, Class<? extends Name<T>> parameter, @Nullable T value) {
        if (value != null) {
            job.set(parameter, value);
        }
    }

    private static <T> void given(@Nullable T value, Consumer<T> use) {
        if (value != null) {
            use.accept(value);
        }
    }
}
