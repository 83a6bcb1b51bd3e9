package org.atoll.driver.internal.runtime.local;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.runtime.local.driver.LocalDriverConfiguration;
import org.apache.reef.runtime.local.driver.RuntimeIdentifier;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.handlers.JobDriver;
import org.atoll.driver.internal.monitoring.rpc.Reply;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.DeferredConfiguration;
import org.atoll.driver.internal.reef.Preloader;

/** REEF's configuration of a local job's driver. */
final class LocalDriverSetup implements DeferredConfiguration {
    private final String plan;
    private final JobFolder folder;
    private final int slots;
    private final Class<? extends LocalEvaluators> evaluators;

    /** The {@link JobPlan}, as JSON. */
    @NamedParameter(doc = "What the driver is to run.")
    static final class Plan implements Name<String> {
        private Plan() {}
    }

    /** The most evaluators that the job can have. */
    @NamedParameter(doc = "The most evaluators that the job can have.")
    static final class Slots implements Name<Integer> {
        private Slots() {}
    }

    /** The class of {@link LocalEvaluators}. */
    @NamedParameter(doc = "The class that starts evaluators.")
    static final class Evaluators implements Name<String> {
        private Evaluators() {}
    }

    @Inject
    LocalDriverSetup(
            @Parameter(Plan.class) String plan,
            @Parameter(LocalEvaluators.Folder.class) String folder,
            @Parameter(Slots.class) int slots,
            @Parameter(Evaluators.class) String evaluators)
            throws IOException, ClassNotFoundException {
        this.evaluators = Class.forName(evaluators).asSubclass(LocalEvaluators.class);
        this.plan = plan;
        this.folder = JobFolder.open(Path.of(folder));
        this.slots = slots;
    }

    /** Returns what the client writes down. */
    static List<Binding> of(JobPlan plan, JobFolder folder, int slots, Class<? extends LocalEvaluators> evaluators) {
        return List.of(
                Binding.of(Evaluators.class, evaluators.getName()),
                Binding.of(DeferredConfiguration.class, LocalDriverSetup.class),
                Binding.of(Plan.class, plan.toJson()),
                Binding.of(LocalEvaluators.Folder.class, folder.path().toString()),
                Binding.of(Slots.class, Integer.toString(slots)));
    }

    @Override
    public List<Binding> bindings() {
        Preloader.beginDriver(
                List.of(new LoggedEvent.DriverRunning(0, 0, ""), new Reply.Status(JobStatus.unstarted("", 0))));
        List<Binding> bindings = new ArrayList<>(Binding.allOf(JobDriver.configuration(folder.id(), plan, evaluators)));
        bindings.addAll(Binding.allOf(LocalDriverConfiguration.CONF
                .set(LocalDriverConfiguration.MAX_NUMBER_OF_EVALUATORS, slots)
                .set(LocalDriverConfiguration.ROOT_FOLDER, folder.work().toString())
                .set(LocalDriverConfiguration.JOB_IDENTIFIER, folder.id())
                .set(LocalDriverConfiguration.RUNTIME_NAMES, RuntimeIdentifier.RUNTIME_NAME)
                .build()));
        return bindings;
    }
}
