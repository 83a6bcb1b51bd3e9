package org.atoll.driver.internal.plan;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.annotations.Name;
import org.atoll.core.internal.checkpoint.CheckpointName;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.spec.Invocation;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.CheckpointAnyFiles;
import org.atoll.parameters.CheckpointAnyInput;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.ComputedShards;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.internal.agent.JobId;
import org.atoll.tasks.internal.agent.ProgramSettings;
import org.atoll.tasks.internal.agent.SaveBeforeKill;
import org.atoll.tasks.internal.agent.TaskArguments;
import org.atoll.tasks.internal.input.InputPlan;
import org.atoll.tasks.internal.input.SplitReader;
import org.atoll.tasks.internal.output.TaskOutput;
import org.atoll.tasks.internal.storage.FileIdentity;
import org.atoll.tasks.internal.storage.InputOverlap;
import org.atoll.tasks.internal.storage.Store;

/** Turns what a caller said into the plan that a driver runs. Whatever is wrong is a {@link BadInputException}. */
public final class Planner {
    /** Those that say where and how a job runs, and not what it computes. */
    private static final Pattern OWN_SETTING = Pattern.compile(
            "org\\.atoll\\.(parameters\\.(?!Dimensions)|(tasks|driver)\\.internal\\.(?!.*Arguments)).*");

    private final JobSpec spec;
    private final UserClasses classes;
    private final GivenFiles files;
    private final JobBindings settings;
    private final ResourceDemand demand;
    private final Map<String, String> sharedFolders;

    /** What a job does with a path. */
    public enum Use {
        /** Reads a file, a folder or a glob. */
        INPUT,
        /** Writes a file, which comes back to the client if the job succeeds. */
        OUTPUT_FILE,
        /** Reads and writes a folder, whose changes come back however the job ends. */
        SHARED_FOLDER,
        /** Adds files to a folder, which come back however the job ends. */
        OUTPUT_FOLDER
    }

    /** Turns an absolute path on the client's machine into a Hadoop path that the job's processes can reach. */
    public interface Stager {
        String stage(Path path, Use use) throws IOException;
    }

    /** Checks what needs no runtime. */
    public Planner(JobSpec spec) throws IOException {
        this.spec = spec;
        classes = UserClasses.of(spec.program().taskClass(), spec.program().jars());
        List<String> roots = Stream.of(
                        spec.program().taskClass(),
                        spec.program().masterClass(),
                        spec.program().groupsClass())
                .filter(Objects::nonNull)
                .toList();
        settings = new JobBindings(spec.settings(), roots, classes.hierarchy());
        Configuration given = settings.configuration();
        demand = new OptionCheck(given).check(spec);
        if (isSet(ComputedShards.class)
                && (!spec.data().inputs().isEmpty() || spec.data().inputFormat() != null)) {
            throw new BadInputException("A job's shards are either computed or cut from its input. Leave out"
                    + " --computed-shards, or the input and its format.");
        }
        files = new GivenFiles(spec);
        spec.data().outputFiles().values().forEach(DataFiles::checkWritable);
        sharedFolders = new LinkedHashMap<>(spec.data().sharedFolders());
        String checkpoints = JobBindings.get(given, CheckpointDirectory.class);
        if (!checkpoints.isEmpty()) {
            sharedFolders.putIfAbsent(CheckpointDirectory.class.getName(), checkpoints);
        }
        writtenFiles()
                .forEach(file -> DataFiles.checkOutsideInputs(file, spec.data().inputs()));
    }

    /** Returns the job's output files, and one that stands for those of each folder that Atoll fills for it. */
    private List<String> writtenFiles() {
        List<String> written = new ArrayList<>(spec.data().outputFiles().values());
        Optional.ofNullable(spec.data().outputFolder())
                .filter(folder -> !folder.isEmpty())
                .ifPresent(folder -> written.add(folder + "/" + JobInfo.slave(0) + "/" + InputOverlap.ANY_FILES));
        Optional.ofNullable(sharedFolders.get(CheckpointDirectory.class.getName()))
                .filter(folder -> !folder.isEmpty())
                .ifPresent(folder -> written.add(folder + "/" + new CheckpointName(1, "", "", 0)));
        Optional.ofNullable(spec.placement().jobDir()).ifPresent(folder -> written.add(folder + "/events.jsonl"));
        return written;
    }

    /** Tells whether the job binds a named parameter, in whichever way. */
    public boolean isSet(Class<? extends Name<?>> parameter) {
        return settings.configuration().getNamedParameters().stream()
                .anyMatch(bound -> bound.getFullName().equals(parameter.getName()));
    }

    public UserClasses classes() {
        return classes;
    }

    public GivenFiles files() {
        return files;
    }

    public ResourceDemand demand() {
        return demand;
    }

    /** Lifts the limits that would catch these tasks at a breakpoint. */
    public void allowSuspending(List<String> tasks) {
        Debugging.allowSuspending(tasks, settings);
    }

    /** Gives a job that has a folder for checkpoints this long to save one when it is killed. */
    public void saveBeforeKill(Duration limit) {
        if (sharedFolders.containsKey(CheckpointDirectory.class.getName())) {
            settings.set(SaveBeforeKill.class.getName(), Long.toString(limit.toSeconds()));
        }
    }

    /** Stages the job's paths, cuts its input, and checks that its classes can be made. */
    public JobPlan plan(String id, Stager stager) throws IOException {
        settings.set(JobId.class.getName(), id);
        if (!spec.program().arguments().isEmpty()) {
            settings.set(
                    TaskArguments.class.getName(), Json.write(spec.program().arguments()));
        }
        if (spec.data().showOutput()) {
            settings.set(TaskOutput.Shown.class.getName(), "true");
        }
        String output = spec.data().outputFolder();
        if (output != null) {
            settings.set(TaskOutput.Folder.class.getName(), stage(output, Use.OUTPUT_FOLDER, stager));
            requireWritable(output);
        }
        for (Map.Entry<String, String> file : spec.data().inputFiles().entrySet()) {
            // The runtime copies these, once the job has a place for them.
            settings.set(file.getKey(), stage(file.getValue(), Use.INPUT, (path, use) -> path.toString()));
        }
        for (Map.Entry<String, String> file : spec.data().outputFiles().entrySet()) {
            settings.set(file.getKey(), stage(file.getValue(), Use.OUTPUT_FILE, stager));
        }
        for (Map.Entry<String, String> folder : sharedFolders.entrySet()) {
            settings.set(folder.getKey(), stage(folder.getValue(), Use.SHARED_FOLDER, stager));
        }
        List<String> inputs = new ArrayList<>();
        for (String input : spec.data().inputs()) {
            inputs.add(stage(input, Use.INPUT, stager));
        }
        UserClasses.Scope scope = classes.enter();
        try (scope) {
            InputPlan input = cut(inputs);
            settings.add(input.configuration());
            JobSpec.Program program = spec.program();
            settings.set(ProgramSettings.class.getName(), programSettings());
            JobPlan plan = new JobPlan(
                    id,
                    Invocation.of(spec).title(spec.placement().name()),
                    program.taskClass(),
                    program.masterClass(),
                    program.groupsClass(),
                    program.gang(),
                    input.shards(),
                    settings.configuration());
            PlanCheck.run(plan);
            return JobBindings.get(plan.settings(), CheckpointDirectory.class).isEmpty()
                    ? plan
                    : withDigests(plan, input);
        }
    }

    private InputPlan cut(List<String> inputs) throws IOException {
        int workers = JobBindings.get(settings.configuration(), Workers.class);
        if (isSet(ComputedShards.class)) {
            return InputPlan.computed(JobBindings.get(settings.configuration(), ComputedShards.class));
        } else if (!isSet(SplitReader.ByteRanges.class)) {
            return InputPlan.of(inputs, spec.data().inputFormat(), spec.data().wholeFiles(), workers, classes.loader());
        } else if (spec.data().inputFormat() != null || spec.data().wholeFiles()) {
            throw new BadInputException(
                    "Job.byteRanges says how the input is cut, so leave out its format and wholeFiles.");
        }
        return InputPlan.ofByteRanges(inputs, workers);
    }

    /** Reads the input here, where that is done once for the job and no task waits for it. */
    private JobPlan withDigests(JobPlan plan, InputPlan input) throws IOException {
        Map<String, String> digests = files.digests();
        for (String parameter : plan.get(CheckpointAnyFiles.class).split(",", -1)) {
            digests.remove("the file in " + parameter.strip());
        }
        String format = spec.data().inputFormat();
        digests.put(
                FileIdentity.INPUT,
                plan.get(CheckpointAnyInput.class) ? "any" : input.digest() + (format == null ? "" : " as " + format));
        return plan.with(List.of(Binding.of(FileIdentity.Digests.class, Json.write(digests))), classes.hierarchy());
    }

    /** Values are digested, since a checkpoint's readers need not be trusted with a password among them. */
    private String programSettings() {
        Map<String, String> digests = Binding.allOf(settings.configuration()).stream()
                .filter(binding -> !OWN_SETTING.matcher(binding.key()).matches())
                .collect(Collectors.groupingBy(
                        Binding::key,
                        TreeMap::new,
                        Collectors.collectingAndThen(
                                Collectors.mapping(Binding::value, Collectors.toCollection(TreeSet::new)),
                                values -> "#"
                                        + Integer.toHexString(values.toString().hashCode()))));
        digests.put("the task", spec.program().taskClass());
        return Json.write(digests);
    }

    /** Tasks find out only when their work is done. */
    private static void requireWritable(String folder) {
        try {
            Store.of(folder).createFolders(folder);
        } catch (IOException e) {
            throw new BadInputException("Cannot use " + folder + " as a folder (" + e + "); name another.", e);
        }
        DataFiles.checkWritable(folder + "/.probe");
    }

    private static String stage(String path, Use use, Stager stager) throws IOException {
        if (path.isEmpty()) {
            throw new BadInputException("A path is empty; name a file or a folder.");
        }
        return Store.SCHEME.matcher(path).lookingAt()
                ? path
                : stager.stage(Path.of(path).toAbsolutePath(), use);
    }
}
