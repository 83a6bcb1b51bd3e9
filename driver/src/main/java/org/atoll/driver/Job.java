package org.atoll.driver;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.task.Task;
import org.atoll.core.internal.net.PortRange;
import org.atoll.driver.internal.client.JobLauncher;
import org.atoll.driver.internal.client.JobListeners;
import org.atoll.driver.internal.client.Verifier;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.driver.internal.spec.JobTitle;
import org.atoll.tasks.internal.input.SplitReader;
import org.jspecify.annotations.Nullable;

/**
 * Describes a job and runs it.
 *
 * <pre>{@code
 * JobResult result = Job.of(KMeansTask.class).set(Workers.class, 4).input("points.txt").run(event -> {});
 * }</pre>
 *
 * <p>The job's processes see this JVM's class path, and then the {@linkplain #jar jars}. If the task's class is only in
 * the jars, they come first for its code, except for the JDK and the API of Atoll, REEF and Hadoop. A path with a
 * scheme, such as {@code hdfs:}, is used where it is; one without means this machine, on either runtime. Nothing is
 * checked before {@link #run}. Not safe for many threads.
 */
public final class Job {
    private final String taskClass;
    private final List<Path> jars = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();
    private final List<String> inputTitles = new ArrayList<>();
    private final List<String> inputs = new ArrayList<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final List<Configuration> configurations = new ArrayList<>();
    private final List<Path> configurationFiles = new ArrayList<>();
    private final Map<String, String> inputFiles = new LinkedHashMap<>();
    private final Map<String, String> outputFiles = new LinkedHashMap<>();
    private final Map<String, String> sharedFolders = new LinkedHashMap<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private final Map<String, List<String>> taskJvmOptions = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final Map<String, Long> resources = new LinkedHashMap<>();
    private final List<String> tags = new ArrayList<>();
    private final List<String> archives = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private List<String> arguments = List.of();
    private List<String> commandLine = List.of();
    private @Nullable String outputFolder;
    private boolean showOutput;
    private boolean wholeFiles;
    private @Nullable String masterClass;
    private @Nullable String groupsClass;
    private @Nullable String inputFormat;
    private boolean gang;
    private String runtime = "local";
    private @Nullable Path jobDir;
    private String name = "atoll";
    private @Nullable String queue;
    private @Nullable String nodeLabel;
    private @Nullable Integer priority;
    private @Nullable String javaHome;
    private @Nullable String networkInterface;
    private PortRange ports = PortRange.ANY;
    private boolean detach;
    private boolean verify;
    private BiConsumer<String, Path> onSubmitted = (id, folder) -> {};
    private Consumer<URI> onPage = page -> {};

    private Job(String taskClass) {
        this.taskClass = taskClass;
    }

    /** Begins a job whose workers run this class. */
    public static Job of(Class<? extends Task> task) {
        return of(task.getName());
    }

    /** Begins a job whose workers run the {@link Task} of this name, which may be in one of the jars. */
    public static Job of(String taskClass) {
        return new Job(taskClass);
    }

    /** Adds a master. The job ends when it returns. */
    public Job master(Class<? extends Task> master) {
        return master(master.getName());
    }

    /** Adds a master, by the name of its class. */
    public Job master(String className) {
        masterClass = className;
        return this;
    }

    /** Declares the groups and their named operators. */
    public Job groups(Class<? extends GroupDefinition> groups) {
        return groups(groups.getName());
    }

    /** Declares the groups, by the name of a {@link GroupDefinition}. */
    public Job groups(String className) {
        groupsClass = className;
        return this;
    }

    /** Adds a jar to the class path of the driver and the tasks. */
    public Job jar(Path jar) {
        jars.add(jar);
        return this;
    }

    /** Ships a file. A task finds it under its own name in {@code reef/global}, below its working directory. */
    public Job file(Path file) {
        files.add(file);
        return this;
    }

    /** Sets what {@code JobInfo.arguments()} returns in every task. */
    public Job arguments(List<String> arguments) {
        this.arguments = List.copyOf(arguments);
        return this;
    }

    /** Adds a file, a folder or a glob to the input that is cut into shards. */
    public Job input(String path) {
        return input(path, name -> name);
    }

    /**
     * Adds to the input, and says what the job's page calls it. On YARN other users can read that.
     *
     * @param title is given the usual title, which is the last part of the path
     */
    public Job input(String path, UnaryOperator<String> title) {
        inputs.add(path);
        inputTitles.add(title.apply(JobTitle.nameOf(path)));
        return this;
    }

    /** Names the Hadoop {@code InputFormat} that cuts and reads the input. The default is lines of text. */
    public Job inputFormat(String className) {
        inputFormat = className;
        return this;
    }

    /** Sets a Tang named parameter: one of {@code org.atoll.parameters}, or the program's own. The last value holds. */
    public <T> Job set(Class<? extends Name<T>> parameter, T value) {
        return set(parameter.getName(), value instanceof Class<?> type ? type.getName() : value.toString());
    }

    /**
     * Sets a named parameter by the name of its class. It overrides what a configuration binds. One of Atoll's, or one
     * that the job's classes declare or have injected, also goes by its {@code short_name} and its simple name.
     */
    public Job set(String parameterClass, String value) {
        // The order counts, since two names may mean one parameter.
        parameters.remove(parameterClass);
        parameters.put(parameterClass, value);
        return this;
    }

    /** Adds Tang bindings for the tasks and the groups' definition. */
    public Job configuration(Configuration configuration) {
        configurations.add(configuration);
        return this;
    }

    /** Adds the bindings of a Tang configuration file, in Tang's JSON form or as {@code name=value} lines. */
    public Job configuration(Path file) {
        configurationFiles.add(file);
        return this;
    }

    /** Makes each file of the input one shard, whose bytes {@code Shard.open} gives even if they are not lines. */
    public Job wholeFiles(boolean whole) {
        wholeFiles = whole;
        return this;
    }

    /** Cuts the input's files at any byte, for a program that finds its records with {@code Shard.part}. */
    public Job byteRanges() {
        return set(SplitReader.ByteRanges.class, true);
    }

    /** Declares a file that any task may read whole. The parameter is bound to a path for {@code DataFiles.open}. */
    public Job inputFile(Class<? extends Name<String>> parameter, String path) {
        inputFiles.put(parameter.getName(), path);
        return this;
    }

    /**
     * Declares a file that a task writes. The parameter is bound to a Hadoop path, with a scheme, that tasks can write
     * to; what is there when the job has succeeded is at {@code path} when {@link #run} returns.
     */
    public Job outputFile(Class<? extends Name<String>> parameter, String path) {
        outputFiles.put(parameter.getName(), path);
        return this;
    }

    /**
     * Declares a folder that tasks read and write, such as {@code CheckpointDirectory}. The parameter is bound to a
     * Hadoop path, with a scheme, that holds what {@code path} holds; its changes come back however the job ends.
     */
    public Job sharedFolder(Class<? extends Name<String>> parameter, String path) {
        sharedFolders.put(parameter.getName(), path);
        return this;
    }

    /**
     * Keeps the files that each task writes in its working directory, in a folder of the task's id below this one. They
     * are saved when its {@code call()} ends, and again after its JVM's shutdown hooks.
     */
    public Job outputFolder(String path) {
        outputFolder = path;
        return this;
    }

    /** Makes each line of a task's {@code System.out} and {@code System.err} a {@link JobEvent.Output} as well. */
    public Job showOutput(boolean show) {
        showOutput = show;
        return this;
    }

    /** Makes any task's failure start every task again, for programs that cannot take in a newcomer. */
    public Job gang(boolean gang) {
        this.gang = gang;
        return this;
    }

    /**
     * Chooses {@code local}, the default; {@code yarn}; {@code slurm}; or {@code threads}, which runs the whole job in
     * this JVM.
     */
    public Job runtime(String runtime) {
        this.runtime = runtime;
        return this;
    }

    /** Returns the runtime that has been chosen. {@link #run} refuses a setting that has no effect there. */
    public String runtime() {
        return runtime;
    }

    /**
     * Sets the folder for the job's events and logs. The default is {@code jobs/ID} under {@code $ATOLL_HOME}, or else
     * under {@code ~/.atoll}. What an earlier job left there moves to {@code earlier/ID}; a running job's is refused.
     */
    public Job jobDir(Path folder) {
        jobDir = folder;
        return this;
    }

    /** Sets the name that YARN and the job's page show. */
    public Job name(String name) {
        this.name = name;
        return this;
    }

    /** Adds a warning for the job to begin with. It becomes an event, and the status, page and report show it. */
    public Job warning(String message) {
        warnings.add(message);
        return this;
    }

    /** Sets the command and its arguments that the job's folder records, and {@code atoll list} shows. */
    public Job commandLine(List<String> words) {
        commandLine = List.copyOf(words);
        return this;
    }

    /** Sets the YARN queue, or the Slurm partition. */
    public Job queue(String queue) {
        this.queue = queue;
        return this;
    }

    /** Limits the job to the cluster's nodes with this label. */
    public Job nodeLabel(String label) {
        nodeLabel = label;
        return this;
    }

    /** Asks the cluster for a resource for each evaluator, such as {@code yarn.io/gpu}. */
    public Job resource(String name, long amount) {
        resources.put(name, amount);
        return this;
    }

    /** Sets the job's priority in its YARN queue. */
    public Job priority(int priority) {
        this.priority = priority;
        return this;
    }

    /** Adds a tag, by which YARN's tools can find the job. */
    public Job tag(String tag) {
        tags.add(tag);
        return this;
    }

    /**
     * Has YARN unpack an archive, such as a JDK or a Python environment, in the working directory of each process. It
     * is given as {@code FILE#NAME}, or as {@code FILE} for a folder with the file's own name.
     */
    public Job archive(String archive) {
        archives.add(archive);
        return this;
    }

    /** Sets the JDK of the driver and the evaluators, as a path on their machines. */
    public Job javaHome(String path) {
        javaHome = path;
        return this;
    }

    /**
     * Adds an option to the JVMs of the driver and the evaluators, after Atoll's own. A debugger's agent goes to the
     * evaluators alone, and to the first task's alone if it listens on a fixed port.
     */
    public Job jvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    /**
     * Adds an option to the JVM of one task, such as {@code SlaveTask-1}, after those for all. A task that gets a
     * debugger's agent may stay suspended for any time.
     */
    public Job jvmOption(String task, String option) {
        taskJvmOptions.computeIfAbsent(task, absent -> new ArrayList<>()).add(option);
        return this;
    }

    /** Sets an environment variable for the driver, the evaluators and what they start. */
    public Job environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Names the network interface that the job listens on. A local job uses loopback unless told otherwise. */
    public Job networkInterface(String name) {
        networkInterface = name;
        return this;
    }

    /** Limits the ports that the job listens on, both ends included. */
    public Job portRange(int first, int last) {
        ports = new PortRange(first, last);
        return this;
    }

    /** Makes {@link #run} return once the driver runs, and leaves the job running. */
    public Job detach(boolean detach) {
        this.detach = detach;
        return this;
    }

    /**
     * Makes {@link #run} test a program on {@code Elastic} for state that a recovery would lose. The job runs twice on
     * this machine: calm, and then with a loss, a smaller group and a newcomer in each call. The result is the calm
     * job's if the two agree, and otherwise has exit status 1 and says where they part.
     */
    public Job verify(boolean verify) {
        this.verify = verify;
        return this;
    }

    /** Hears the job's id and folder, once the job has been submitted and before its first event. */
    public Job onSubmitted(BiConsumer<String, Path> listener) {
        onSubmitted = listener;
        return this;
    }

    /**
     * Hears the address of the job's live page once the driver serves it, and again if a new driver moves it. The
     * address holds a key, so whoever learns it sees the page.
     */
    public Job onPage(Consumer<URI> listener) {
        onPage = listener;
        return this;
    }

    /**
     * Checks the job, runs it, and returns when it has ended and its processes are gone. Interrupting the thread, or
     * shutting the JVM down, kills the job. Every failure is a result: a job refused before any process has started
     * has exit status 2.
     *
     * @param events called on this thread, after each event has been written to {@code events.jsonl}. If a listener
     *     throws, the job is killed and the exception passes on
     */
    public JobResult run(Consumer<JobEvent> events) {
        return launch(events).get();
    }

    /**
     * Runs the job as it is described now, on a new thread, and returns at once. The listeners are called on that
     * thread, which keeps the JVM alive. Cancelling the result kills the job, and does not wait for that.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // To interrupt a thread cannot fail.
    public CompletableFuture<JobResult> start(Consumer<JobEvent> events) {
        CompletableFuture<JobResult> result = new CompletableFuture<>();
        result.completeAsync(launch(events), work -> {
            Thread runner = new Thread(work, "atoll-job");
            runner.setDaemon(false);
            runner.start();
            result.whenComplete((ended, thrown) -> {
                if (result.isCancelled()) {
                    runner.interrupt();
                }
            });
        });
        return result;
    }

    private Supplier<JobResult> launch(Consumer<JobEvent> events) {
        JobSpec spec = spec();
        JobListeners listeners = new JobListeners(onSubmitted, onPage, event -> events.accept(PublicForms.of(event)));
        return verify
                ? () -> PublicForms.of(Verifier.verify(spec, listeners))
                : () -> PublicForms.of(JobLauncher.run(spec, listeners));
    }

    /** Returns a copy, which later calls of this object do not change. */
    JobSpec spec() {
        Map<String, List<String>> taskOptions = new LinkedHashMap<>();
        taskJvmOptions.forEach((task, options) -> taskOptions.put(task, List.copyOf(options)));
        return new JobSpec(
                new JobSpec.Program(
                        taskClass, masterClass, groupsClass, gang, List.copyOf(jars), List.copyOf(files), arguments),
                new JobSpec.Bindings(copy(parameters), List.copyOf(configurations), List.copyOf(configurationFiles)),
                new JobSpec.Data(
                        List.copyOf(inputs),
                        inputFormat,
                        wholeFiles,
                        copy(inputFiles),
                        copy(outputFiles),
                        copy(sharedFolders),
                        outputFolder,
                        showOutput),
                new JobSpec.Placement(
                        runtime,
                        jobDir,
                        name,
                        commandLine,
                        List.copyOf(inputTitles),
                        List.copyOf(warnings),
                        new JobSpec.Cluster(
                                queue, nodeLabel, copy(resources), priority, List.copyOf(tags), List.copyOf(archives)),
                        detach),
                new JobSpec.Processes(
                        javaHome, List.copyOf(jvmOptions), taskOptions, copy(environment), networkInterface, ports));
    }

    private static <V> Map<String, V> copy(Map<String, V> map) {
        return new LinkedHashMap<>(map);
    }
}
