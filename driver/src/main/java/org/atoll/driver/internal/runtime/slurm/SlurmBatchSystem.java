package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.atoll.driver.internal.lease.BatchSystem;

/** Tells what became of a command that ran under {@code sbatch} or {@code srun}, whatever its own runtime was. */
public final class SlurmBatchSystem implements BatchSystem {
    /** {@code COMPLETING} is not among them: Slurm is still killing that job's processes. */
    private static final Set<String> ENDED = Set.of(
            "BOOT_FAIL",
            "CANCELLED",
            "COMPLETED",
            "DEADLINE",
            "FAILED",
            "NODE_FAIL",
            "OUT_OF_MEMORY",
            "PREEMPTED",
            "TIMEOUT");

    /** Slurm forgets a job some minutes after its end. */
    private static final String FORGOTTEN = "Invalid job id specified";

    /** The shell of {@code salloc} may be on the login host, and outlive its allocation. It has no node's name. */
    @Override
    public Optional<Job> enclosing() {
        String cluster = System.getenv("SLURM_CLUSTER_NAME");
        String restarts = Objects.requireNonNullElse(System.getenv("SLURM_RESTART_COUNT"), "0");
        return cluster == null || System.getenv("SLURMD_NODENAME") == null || !restarts.matches("\\d{1,9}")
                ? Optional.empty()
                : Slurm.enclosingJob().map(id -> new Job(cluster, id, Integer.parseInt(restarts)));
    }

    @Override
    public Verdict ask(Job job) throws IOException {
        // Clusters that share a file system give out the same ids.
        Pattern cluster = Pattern.compile("(?mi)^ClusterName\\s*= " + Pattern.quote(job.cluster()) + "\\s*$");
        if (!cluster.matcher(Slurm.run("scontrol", "show", "config")).find()) {
            return Verdict.UNKNOWN;
        }
        try {
            return verdict(
                    job,
                    Slurm.run(
                            "squeue",
                            "--noheader",
                            "--states=all",
                            "--jobs=" + job.id(),
                            "--Format=JobID:24,State:24,RestartCnt:12"));
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains(FORGOTTEN)) {
                return Verdict.ENDED;
            }
            throw e;
        }
    }

    /** The id of an array brings a line for each of its jobs. */
    static Verdict verdict(Job job, String queue) {
        return queue.lines()
                .map(line -> List.of(line.strip().split("\\s+", -1)))
                .filter(row -> row.size() == 3
                        && row.get(0).equals(job.id())
                        && row.get(2).matches("\\d{1,9}"))
                .findFirst()
                .map(row -> verdict(row.get(1), Integer.parseInt(row.get(2)) > job.restarts()))
                .orElse(Verdict.UNKNOWN);
    }

    /** A job that is requeued keeps its id. */
    private static Verdict verdict(String state, boolean requeued) {
        if (ENDED.contains(state) || (requeued && !state.equals("COMPLETING"))) {
            return Verdict.ENDED;
        }
        return state.equals("SUSPENDED") || state.equals("STOPPED") ? Verdict.SUSPENDED : Verdict.UNKNOWN;
    }
}
