package org.atoll.driver.internal.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.reef.tang.annotations.Name;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.plan.Debugging;
import org.atoll.driver.internal.plan.GivenFiles;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.Planner;
import org.atoll.driver.internal.plan.ResourceDemand;
import org.atoll.driver.internal.plan.UserClasses;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.spec.Invocation;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;

/**
 * A job on its way to a {@link JobRuntime}, with the steps of a submission that are the same on all of them. For one
 * thread.
 */
public final class JobRequest implements Closeable {
    private final JobSpec spec;
    private final Planner planner;
    private final Set<String> debugged = new LinkedHashSet<>();
    private final List<String> warnings = new ArrayList<>();

    private final NewFolder folder;
    private final JobOutputs outputs;

    /** Checks what needs no runtime, and throws a {@link BadInputException} that names what is wrong. */
    public JobRequest(JobSpec spec, Predicate<JobFolder> stillRuns) throws IOException {
        keepOwnJarOpen();
        this.spec = Debugging.placeAgent(spec);
        warnings.addAll(spec.placement().warnings());
        planner = new Planner(this.spec);
        outputs = new JobOutputs(spec.data());
        folder = new NewFolder(spec.placement().jobDir(), spec.placement().name(), Invocation.of(spec), stillRuns);
        allowSuspending(Debugging.tasks(this.spec.processes()));
    }

    /** Lifts the limits that would catch these tasks at a breakpoint. Comes before {@link #plan}. */
    public void allowSuspending(List<String> tasks) {
        planner.allowSuspending(tasks);
        debugged.addAll(tasks);
    }

    /** Lets a job with checkpoints save one when it is killed. Comes before {@link #plan}. */
    public void saveBeforeKill(Duration limit) {
        planner.saveBeforeKill(limit);
    }

    /** Adds to what the user should know about how the job will run. */
    public void warn(String text) {
        warnings.add(text);
    }

    public List<String> warnings() {
        List<String> all = new ArrayList<>(warnings);
        if (!debugged.isEmpty()) {
            String tasks = debugged.contains(JvmCommand.EVERY_TASK) ? "any task" : String.join(" and ", debugged);
            all.add("a debugger may suspend " + tasks + ", so the job will wait without a time limit.");
        }
        return all;
    }

    public JobSpec spec() {
        return spec;
    }

    /** Tells whether the job binds a named parameter, in whichever way. */
    boolean isSet(Class<? extends Name<?>> parameter) {
        return planner.isSet(parameter);
    }

    public UserClasses classes() {
        return planner.classes();
    }

    /** Returns the files that the runtime must copy for the job. */
    public GivenFiles files() {
        return planner.files();
    }

    public ResourceDemand demand() {
        return planner.demand();
    }

    /** Stages the job's paths, cuts its input, and checks that its classes can be made. */
    public JobPlan plan(String id, Planner.Stager stager) throws IOException {
        return planner.plan(id, stager);
    }

    /** Also takes the job's outputs, until {@link #close}. */
    public JobFolder createFolder(String id) throws IOException {
        outputs.lock(id);
        return folder.create(id, spec.placement().runtime());
    }

    public NewFolder folder() {
        return folder;
    }

    @Override
    public void close() {
        if (folder.get().flatMap(EventLog::finalState).equals(Optional.of(LoggedEvent.State.SUCCEEDED))) {
            outputs.deleteDrafts();
        }
        outputs.close();
        folder.close();
    }

    /**
     * The JDK opens a jar again by its path for the first resource, and then keeps it open. The job's report needs some
     * at the end, when a rebuild may have replaced the jar.
     */
    private static void keepOwnJarOpen() throws IOException {
        Objects.requireNonNull(JobRequest.class.getResourceAsStream("JobRequest.class"))
                .close();
    }
}
