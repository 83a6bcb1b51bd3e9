package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.ResourceDemand;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.LocalRuntime;
import org.atoll.tasks.BadInputException;

/**
 * Runs jobs under Slurm. The driver is a child of the client, as in a local job, and each evaluator is a job step. So
 * the nodes must share the file system that holds the job's folder, its jars and its JDK.
 */
public final class SlurmRuntime implements JobRuntime {
    /** Slurm kills a job 30 s after its SIGTERM, by default. */
    private static final Duration CHECKPOINT_LIMIT = Duration.ofSeconds(20);

    /** One of these is not the host that asks, and the third is a spare. */
    private static final int KNOWN_NODES = 3;

    @Override
    public String name() {
        return "slurm";
    }

    @Override
    public Handle submit(JobRequest request) throws IOException {
        LocalRuntime.checkOptions(request.spec());
        List<String> nodes = nodeAddresses();
        Optional<String> enclosing = Slurm.enclosingJob();
        if (enclosing.isPresent()) {
            requireRoom(Allocation.of(enclosing.get()), request.demand());
        }
        request.saveBeforeKill(CHECKPOINT_LIMIT);
        JobPlan plan = request.plan(LocalRuntime.newId(name()), LocalRuntime::stage);
        JobFolder folder = request.createFolder(plan.id());
        SlurmEvaluators.Wishes wishes = new SlurmEvaluators.Wishes(
                enclosing.orElse(null),
                request.demand().needed(),
                request.spec().placement().cluster());
        List<String> knownHosts = new ArrayList<>(nodes);
        knownHosts.add(Interfaces.facing(nodes).getHostAddress());
        return new SlurmJob(
                folder,
                LocalRuntime.start(
                        request,
                        folder,
                        plan,
                        new LocalRuntime.Launch(SlurmEvaluators.class, List.of(wishes.binding()), knownHosts)));
    }

    @Override
    public Handle attach(JobFolder folder) {
        return new SlurmJob(folder, new LocalRuntime().attach(folder));
    }

    private static List<String> nodeAddresses() {
        try {
            return Slurm.run("sinfo", "--Node", "--noheader", "--format=%o")
                    .lines()
                    .map(String::strip)
                    .distinct()
                    .limit(KNOWN_NODES)
                    .toList();
        } catch (IOException e) {
            throw new BadInputException("--runtime slurm needs a host that can submit to Slurm. " + e.getMessage(), e);
        }
    }

    private static void requireRoom(Allocation allocation, ResourceDemand demand) throws IOException {
        int room = allocation.room(demand.memoryMb(), demand.cores(), Set.of());
        if (allocation.isOver()) {
            throw new BadInputException(allocation.end() + " Unset SLURM_JOB_ID to have Atoll ask for another.");
        } else if (room < demand.needed()) {
            throw new BadInputException(
                    "The job needs " + demand.needed() + " evaluators with --cores " + demand.cores()
                            + " and --memory " + demand.memoryMb() + ", and Slurm's job " + allocation.id()
                            + " has room for " + room
                            + ". Ask Slurm for more tasks or memory, or lower --workers or --memory.");
        }
    }
}
