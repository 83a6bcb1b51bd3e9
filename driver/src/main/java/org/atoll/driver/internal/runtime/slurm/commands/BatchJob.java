package org.atoll.driver.internal.runtime.slurm.commands;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One run of a job of {@code sbatch} or {@code srun}. It takes its processes with it, so any host can ask Slurm what
 * became of a command that ran in it.
 *
 * @param restarts counts the earlier runs
 */
public record BatchJob(String cluster, String id, int restarts) {
    /** What Slurm knows of a job's processes. */
    public enum Verdict {
        ENDED,
        SUSPENDED,
        /** The job runs, which any one of its processes need not; or it is another cluster's. */
        UNKNOWN
    }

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

    /**
     * Returns the job that this process cannot outlive, if there is one. The shell of {@code salloc} may be on the
     * login host, and outlive its allocation. It has no node's name.
     */
    public static Optional<BatchJob> enclosing() {
        String cluster = System.getenv("SLURM_CLUSTER_NAME");
        String restarts = Objects.requireNonNullElse(System.getenv("SLURM_RESTART_COUNT"), "0");
        return cluster == null || System.getenv("SLURMD_NODENAME") == null || !restarts.matches("\\d{1,9}")
                ? Optional.empty()
                : Slurm.enclosingJob().map(id -> new BatchJob(cluster, id, Integer.parseInt(restarts)));
    }

    public Verdict ask() throws IOException {
        // Clusters that share a file system give out the same ids.
        Pattern name = Pattern.compile("(?mi)^ClusterName\\s*= " + Pattern.quote(cluster) + "\\s*$");
        if (!name.matcher(Slurm.run("scontrol", "show", "config")).find()) {
            return Verdict.UNKNOWN;
        }
        try {
            return verdict(Slurm.run(
                    "squeue",
                    "--noheader",
                    "--states=all",
                    "--jobs=" + id,
                    "--Format=JobID:24,State:24,RestartCnt:12"));
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains(FORGOTTEN)) {
                return Verdict.ENDED;
            }
            throw e;
        }
    }

    /** The id of an array brings a line for each of its jobs. */
    Verdict verdict(String queue) {
        return queue.lines()
                .map(line -> List.of(line.strip().split("\\s+", -1)))
                .filter(row ->
                        row.size() == 3 && row.get(0).equals(id) && row.get(2).matches("\\d{1,9}"))
                .findFirst()
                .map(row -> verdict(row.get(1), Integer.parseInt(row.get(2)) > restarts))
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
