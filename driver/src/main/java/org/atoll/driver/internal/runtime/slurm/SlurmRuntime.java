package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.ResourceDemand;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.DriverProcess;
import org.atoll.driver.internal.runtime.local.LocalNetwork;
import org.atoll.driver.internal.runtime.local.LocalRuntime;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.Retry;

/**
 * Runs jobs under Slurm. The driver is a child of the client, as in a local job, and each evaluator is a job step. So
 * the nodes must share the file system that holds the job's folder, its jars and its JDK.
 */
public final class SlurmRuntime implements JobRuntime {
    /** Slurm kills a job 30 s after its SIGTERM, by default. */
    private static final Duration CHECKPOINT_LIMIT = Duration.ofSeconds(20);

    @Override
    public Handle submit(JobRequest request) throws IOException {
        // A wrong JDK is refused before the job has a folder.
        DriverProcess.java(request.spec().processes().javaHome());
        JobSpec.Cluster cluster = request.spec().placement().cluster();
        ResourceDemand demand = request.demand();
        LocalNetwork.Peers peers = peers(request);
        StepSize size = new StepSize(demand.cores(), demand.memoryMb(), cluster.resources(), true, Map.of());
        Optional<String> enclosing = Slurm.enclosingJob();
        if (enclosing.isPresent()) {
            size = fit(size, ask(request, () -> Allocation.of(enclosing.get(), Allocation.SCONTROL)), request);
        }
        request.saveBeforeKill(CHECKPOINT_LIMIT);
        String id = LocalRuntime.newId("slurm");
        SharedPaths shared = new SharedPaths(id);
        JobPlan plan = request.plan(id, shared);
        JobFolder folder = request.createFolder(plan.id());
        SlurmOptions options = new SlurmOptions(
                enclosing.orElse(null), demand.needed(), size, cluster.queue(), cluster.nodeLabel(), shared.paths());
        LocalRuntime.Launch launch =
                new LocalRuntime.Launch(SlurmEvaluators.class, List.of(options.binding()), peers, Slurm::cancel);
        return LocalRuntime.start(request, folder, plan, launch);
    }

    @Override
    public Handle attach(JobFolder folder) {
        return LocalRuntime.attach(folder, Slurm::cancel);
    }

    /** An interface that this host lacks must be the nodes', so that a misspelt one is never ignored. */
    private static LocalNetwork.Peers peers(JobRequest request) throws IOException {
        List<String> hosts = ask(request, KnownHosts::ask);
        String name = request.spec().processes().networkInterface();
        Optional<InetAddress> named = name == null ? Optional.empty() : Interfaces.find(name);
        return new LocalNetwork.Peers(
                named.map(address -> List.of(address.getHostAddress())).orElse(hosts), named.isPresent());
    }

    /**
     * In an allocation this waits for an absent controller, since a failure would cost the user's place in the queue.
     */
    private static <T> T ask(JobRequest request, Retry.Operation<T> query) {
        Duration limit = Slurm.enclosingJob().isPresent() ? request.demand().allocationTimeout() : Duration.ZERO;
        try {
            return Slurm.patiently(limit, request::warn, query);
        } catch (IOException e) {
            throw new BadInputException("--runtime slurm needs a host that can submit to Slurm. " + e.getMessage(), e);
        }
    }

    /** Returns the form of step with which the job fits into the user's allocation, or refuses the job. */
    private static StepSize fit(StepSize overlapping, Allocation allocation, JobRequest request) {
        ResourceDemand demand = request.demand();
        int room = overlapping.room(allocation);
        if (allocation.isOver()) {
            throw new BadInputException(allocation.end() + " Unset SLURM_JOB_ID to have Atoll ask for another.");
        } else if (room < demand.needed()) {
            throw new BadInputException(
                    "The job needs " + demand.needed() + " evaluators with " + overlapping.describe()
                            + ", and Slurm's job " + allocation.id() + " has room for " + room
                            + ". Ask Slurm for more of these, or lower them or --workers.");
        }
        int evaluators = Math.min(room, demand.evaluators());
        StepSize size = leaveRoomForTheDriver(overlapping, allocation, evaluators, request);
        // Inside srun, the step that runs this command holds what the others would wait for.
        boolean mustOverlap = System.getenv("SLURM_STEP_ID") != null
                || allocation.nodes().stream().anyMatch(size::leavesResourcesOpen)
                || size.exclusive().room(allocation) < evaluators;
        return mustOverlap ? size : size.exclusive();
    }

    /** Under sbatch and srun, the command and the driver count against the allocation's memory on their node. */
    private static StepSize leaveRoomForTheDriver(
            StepSize size, Allocation allocation, int evaluators, JobRequest request) {
        String node = System.getenv("SLURMD_NODENAME");
        if (node == null) {
            return size;
        }
        int driverMb = request.demand().driverMb();
        if (size.reserving(node, driverMb).room(allocation) >= evaluators) {
            return size.reserving(node, driverMb);
        }
        request.warn("Slurm's job " + allocation.id() + " has no memory left for the driver on " + node
                + ", so Slurm may kill a process there. Ask it for one more task, or " + driverMb + " MB more.");
        return size;
    }
}
