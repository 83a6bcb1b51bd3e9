package org.atoll.driver.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.runtime.OptionScope;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.Cores;
import org.atoll.parameters.Memory;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/**
 * The options of every command that starts a job, as a picocli {@code @Mixin}. An option that is not given sets
 * nothing, so the job's own configuration, or else the named parameter's default, holds. If the command has an option
 * of its own with the name of one of these, as {@code predict} has {@code --output}, that name is the command's.
 */
public final class JobOptions {
    /** The longest names of the options that say where a job runs, or on how many workers. */
    private static final List<String> PLACING = List.of("--workers", "--receivers", "--runtime", "-local");

    private static final Pattern SLAVES_OPTION = Pattern.compile("SlaveTask-(\\d{1,2})=");

    private final Map<String, Flag<?>> flags = new LinkedHashMap<>();
    private final CommandJob commandJob = new CommandJob();

    @Mixin
    private CompatibilityOptions compatibility;

    @SuppressWarnings("NullAway.Init") // Picocli calls mixInto.
    private CommandSpec command;

    /** Picocli makes the mixin, and fills it. */
    public JobOptions() {
        JobFlags.create().forEach(flag -> flags.put(flag.name(), flag));
    }

    /** Picocli calls a transformer once it knows all of the command's own options. */
    @Spec(Spec.Target.MIXEE)
    void mixInto(CommandSpec command) {
        this.command = command;
        CommandLine.IModelTransformer own = Objects.requireNonNullElse(command.modelTransformer(), same -> same);
        command.modelTransformer(whole -> {
            flags.values().stream()
                    .filter(flag -> !whole.optionsMap().containsKey(flag.name()))
                    .forEach(flag -> whole.addOption(flag.option()));
            return own.transform(whole);
        });
    }

    /** Returns a command's mixin, if it starts a job. */
    public static Optional<JobOptions> of(CommandSpec command) {
        return command.mixins().values().stream()
                .map(CommandSpec::userObject)
                .filter(JobOptions.class::isInstance)
                .map(JobOptions.class::cast)
                .findFirst();
    }

    /** Returns the options that the command has because it starts a job, by their headings in the help. */
    public Map<String, List<OptionSpec>> sections() {
        return flags.values().stream()
                .filter(flag -> flag.option().equals(command.optionsMap().get(flag.name())))
                .sorted(Comparator.comparing(Flag::section))
                .collect(Collectors.groupingBy(
                        flag -> flag.section().heading(),
                        LinkedHashMap::new,
                        Collectors.mapping(Flag::option, Collectors.toList())));
    }

    /** Returns the longest names of those options, and of their other forms. */
    public List<String> names() {
        return Stream.concat(sections().values().stream().flatMap(List::stream), compatibility.options().stream())
                .map(OptionSpec::longestName)
                .toList();
    }

    /** Tells whether jobs have an option, even if this command has taken its name. */
    public boolean has(String option) {
        return flags.containsKey(option);
    }

    /** Tells whether the command is to print its result with {@link Terminal#json}, and nothing else on that stream. */
    public boolean json() {
        return values("--json").anyMatch("true"::equals);
    }

    /** Tells whether the command is to return once the job has started. */
    public boolean detached() {
        return values("--detach").anyMatch("true"::equals);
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
        Optional<String> unheeded = names().stream()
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
        return values("--archive").map(JobSpec.Cluster::archiveName).toList();
    }

    /** Slurm calls them {@code gpu} or {@code gpu:TYPE}, and YARN {@code yarn.io/gpu} or {@code nvidia.com/gpu}. */
    public boolean asksForGpus() {
        return values("--resource").anyMatch(pair -> pair.matches("(.*/)?gpu(:.*)?=.*"));
    }

    /** Returns the job's folder, once it has been submitted. */
    public Optional<Path> folder() {
        return commandJob.folder();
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
        return commandJob.run(job, terminal, json(), List.of(), events);
    }

    /**
     * Does the same for a job that may be sized to its work. On the local runtime, whichever of {@code --workers},
     * {@code --cores} and {@code --memory} was not given is chosen to suit the machine and the input.
     */
    public Optional<Map<String, byte @Nullable []>> run(
            Job job, Workload workload, Terminal terminal, Consumer<JobEvent> events) throws IOException {
        apply(job, terminal);
        JobSize.Given given =
                new JobSize.Given(number("--workers"), number("--cores"), number("--memory"), leastWorkers());
        if (!job.runtime().equals("local")
                || Stream.of(given.workers(), given.cores(), given.memoryMb()).allMatch(OptionalInt::isPresent)) {
            return commandJob.run(job, terminal, json(), List.of(), events);
        }
        JobSize size = JobSize.of(workload.kind(), JobSize.Machine.current(), JobSize.Input.of(workload), given);
        job.set(Workers.class, size.workers()).set(Cores.class, size.cores()).set(Memory.class, size.memoryMb());
        if (given.memoryMb().isEmpty()) {
            job.jvmOption(JvmCommand.EVERY_TASK, JvmCommand.expectedHeap(size.workerHeapMb()));
            if (workload.kind() == Workload.Kind.TRAINING) {
                job.jvmOption(JobInfo.MASTER, JvmCommand.expectedHeap(size.masterHeapMb()));
            }
        }
        return commandJob.run(
                job, terminal, json(), List.of("Sized to this machine and input: " + size.options()), events);
    }

    /** Returns the workers that {@code --min-workers} waits for, or that {@code --task-jvm-option} names. */
    private int leastWorkers() {
        return values("--task-jvm-option")
                .map(SLAVES_OPTION::matcher)
                .filter(Matcher::lookingAt)
                .mapToInt(slave -> Integer.parseInt(slave.group(1)) + 1)
                .reduce(number("--min-workers").orElse(0), Math::max);
    }

    private OptionalInt number(String name) {
        return values(name).mapToInt(Integer::parseInt).findFirst();
    }

    /** Keeps what the command has made of the job's results in the job's {@code job.json}, if that can be written. */
    public void recordFigures(Map<String, ?> figures) {
        commandJob.recordFigures(figures);
    }

    /** Shows the job's result in its {@code report.html}, if that can be written. The live page never has it. */
    public void recordReport(List<ReportSection> sections) {
        commandJob.recordReport(sections);
    }

    /**
     * Marks a job that had succeeded as failed, since the command has failed on its results. Atoll calls this when a
     * command throws.
     */
    public void recordFailure(CommandFailure failure) {
        commandJob.recordFailure(failure);
    }

    private void apply(Job job, Terminal terminal) {
        CommandLine.ParseResult parsed = command.commandLine().getParseResult();
        List<String> words = new ArrayList<>(List.of(command.name().replaceFirst("^atoll ", "")));
        words.addAll(parsed.originalArgs());
        job.commandLine(words).name(command.name());
        compatibility.translate(name -> flag(name).option(), parsed, terminal);
        flag("--runtime").applyTo(job);
        // A default such as a queue is meant for the runtimes that have one, and must not keep a job off the others.
        Set<String> foreign = OptionScope.foreignDefaults(job.runtime(), System.getenv());
        for (Flag<?> flag : flags.values()) {
            if (!foreign.contains(flag.name()) || parsed.hasMatchedOption(flag.name())) {
                flag.applyTo(job);
            }
        }
    }

    private Flag<?> flag(String name) {
        return Objects.requireNonNull(flags.get(name), name);
    }

    private Stream<String> values(String name) {
        return flag(name).values().map(String::valueOf);
    }
}
