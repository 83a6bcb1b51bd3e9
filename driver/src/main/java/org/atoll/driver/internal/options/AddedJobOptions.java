package org.atoll.driver.internal.options;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.atoll.driver.Job;
import org.atoll.driver.internal.spi.JobSpec;
import org.atoll.parameters.DriverMemory;
import org.atoll.parameters.Encrypt;
import org.atoll.parameters.FailureExpiry;
import org.atoll.parameters.ReplacementTimeout;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/**
 * The options of a job that came after the public mixin {@code JobOptions} was released. A command that mixes that in
 * may have an option of the same name, which it then keeps. So every new option belongs here.
 */
public final class AddedJobOptions {
    private static final String MIXIN = AddedJobOptions.class.getName();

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

    @Option(names = "--output", paramLabel = "DIR", description = "Keeps each worker's own folder, as DIR/TASK.")
    private @Nullable String output;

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

    private AddedJobOptions() {}

    /** Gives a command those options whose names it does not use. */
    public static void addTo(CommandSpec command) {
        CommandSpec added = CommandSpec.forAnnotatedObject(new AddedJobOptions());
        for (OptionSpec option : List.copyOf(added.options())) {
            if (command.optionsMap().containsKey(option.longestName())) {
                added.remove(option);
            }
        }
        command.addMixin(MIXIN, added);
    }

    /** Tells whether this is the longest name of one of these options, though a command may have taken it over. */
    public static boolean has(String option) {
        return CommandSpec.forAnnotatedObject(new AddedJobOptions())
                .optionsMap()
                .containsKey(option);
    }

    /** Returns the options that a command was given, if any were added to it. */
    public static Optional<AddedJobOptions> of(CommandSpec command) {
        return Optional.ofNullable(command.mixins().get(MIXIN)).map(mixin -> (AddedJobOptions) mixin.userObject());
    }

    public List<String> archiveNames() {
        return archives.stream().map(JobSpec.Cluster::archiveName).toList();
    }

    /** Slurm calls them {@code gpu} or {@code gpu:TYPE}, and YARN {@code yarn.io/gpu} or {@code nvidia.com/gpu}. */
    public boolean asksForGpus() {
        return resources.keySet().stream().anyMatch(name -> name.matches("(.*/)?gpu(:.*)?"));
    }

    public void apply(Job job) {
        Optional.ofNullable(replacementTimeout).ifPresent(seconds -> job.set(ReplacementTimeout.class, seconds));
        Optional.ofNullable(encrypt).ifPresent(which -> job.set(Encrypt.class, which));
        Optional.ofNullable(failureExpiry).ifPresent(seconds -> job.set(FailureExpiry.class, seconds));
        Optional.ofNullable(driverMemory).ifPresent(megabytes -> job.set(DriverMemory.class, megabytes));
        Optional.ofNullable(nodeLabel).ifPresent(job::nodeLabel);
        Optional.ofNullable(priority).ifPresent(job::priority);
        resources.forEach(job::resource);
        tags.forEach(job::tag);
        archives.forEach(job::archive);
        taskJvmOptions.forEach(pair -> split(pair, "--task-jvm-option takes TASK=OPTION", job::jvmOption));
        variables.forEach(pair -> split(pair, "--env takes NAME=VALUE", job::environment));
        if (output != null) {
            job.outputFolder(output);
        }
        if (showOutput) {
            job.showOutput(true);
        }
    }

    private static void split(String pair, String usage, BiConsumer<String, String> use) {
        int equals = pair.indexOf('=');
        if (equals < 1 || pair.startsWith("-")) {
            throw new BadInputException(usage + ", not '" + pair + "'.");
        }
        use.accept(pair.substring(0, equals), pair.substring(equals + 1));
    }
}
