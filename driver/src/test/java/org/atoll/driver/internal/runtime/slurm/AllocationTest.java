package org.atoll.driver.internal.runtime.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms of {@code scontrol}'s output that other sites and later versions have, and the test cluster lacks. */
class AllocationTest {
    private static final String THREADS = "CoresPerSocket=8 CPUTot=32 Sockets=2 ThreadsPerCore=2";
    private static final StepSize ONE_CPU = new StepSize(1, 1000, Map.of(), true, Map.of());

    @ParameterizedTest
    @CsvSource({
        "RUNNING,    None,      None,                None,                RUNNING",
        "RUNNING,    None,      2026-01-01T10:00:00, None,                PREEMPTED",
        "COMPLETING, None,      2026-01-01T10:00:00, None,                PREEMPTED",
        "COMPLETING, None,      None,                None,                CANCELLED",
        "COMPLETING, TimeLimit, None,                None,                TIMED_OUT",
        "COMPLETING, NodeDown,  None,                None,                LOST",
        // Gang scheduling preempts by suspension, and the job runs again later.
        "SUSPENDED,  None,      2026-01-01T10:00:00, 2026-01-01T10:00:00, SUSPENDED",
        "RUNNING,    None,      2026-01-01T10:00:00, 2026-01-01T10:05:00, RUNNING",
        "RUNNING,    None,      2026-01-01T11:00:00, 2026-01-01T10:05:00, PREEMPTED"
    })
    void theStateFollowsFromSeveralFields(
            String state, String reason, String preempted, String suspended, Allocation.State expected)
            throws IOException {
        String job = """
                JobId=7 JobName=a JobState=TIMEOUT
                   JobState=%s Reason=%s Dependency=(null)
                   PreemptEligibleTime=2026-01-01T09:00:00 PreemptTime=%s
                   SuspendTime=%s SecsPreSuspend=0
                """.formatted(state, reason, preempted, suspended);
        assertThat(read(job, THREADS).state()).isEqualTo(expected);
    }

    @Test
    void aJobThatTheControllerHasForgottenIsLost() throws IOException {
        Allocation gone = Allocation.of("7", words -> {
            throw new Slurm.Failure("slurm_load_jobs error: Invalid job id specified");
        });
        assertThat(gone.wasTakenAway()).isTrue();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "threads as CPUs,     CoresPerSocket=8 CPUTot=32 Sockets=2 ThreadsPerCore=2, *, 8, 4",
        "cores as CPUs,       CoresPerSocket=8 CPUTot=16 Sockets=2 ThreadsPerCore=2, *, 4, 4",
        "one thread a core,   CoresPerSocket=8 CPUTot=32 Sockets=2 ThreadsPerCore=2, 1, 4, 4",
        "no threads,          CoresPerSocket=8 CPUTot=16 Sockets=2 ThreadsPerCore=1, *, 8, 8"
    })
    void roomCountsCpusAsTheSiteDoes(String site, String hardware, String threads, int overlapping, int exclusive)
            throws IOException {
        Allocation allocation = read(running("7", threads, "Nodes=n1 CPU_IDs=0-5,16-17 Mem=0 GRES="), hardware);
        assertThat(ONE_CPU.room(allocation)).isEqualTo(overlapping);
        assertThat(ONE_CPU.exclusive().room(allocation)).isEqualTo(exclusive);
    }

    @Test
    void theSiblingsInAnArrayDoNotCount() throws IOException {
        String shown = running("71", "*", "Nodes=n1 CPU_IDs=0-7 Mem=8000 GRES=")
                + running("7", "*", "Nodes=n1 CPU_IDs=8-15 Mem=3000 GRES=");
        assertThat(ONE_CPU.room(read(shown, THREADS))).isEqualTo(3);
    }

    @Test
    void resourcesOfSeveralTypesAddUp() throws IOException {
        String share = "Nodes=n1 CPU_IDs=0-31 Mem=0 GRES=gpu:a100:3(IDX:0,2-3),gpu:v100:1(IDX:4),"
                + "shard:3(1/4,2/4),scratch:ssd(CNT:100)";
        Node node = read(running("7", "*", share), THREADS).nodes().get(0);
        assertThat(node.resources())
                .isEqualTo(Map.of("gpu:a100", 3L, "gpu:v100", 1L, "shard", 3L, "scratch:ssd", 100L));

        StepSize pairs = new StepSize(1, 1000, Map.of("gpu", 2L, "scratch", 10L), true, Map.of());
        assertThat(pairs.room(node)).isEqualTo(2);
        assertThat(pairs.stepOptions(node)).contains("--gres=gpu:4,scratch:10");
        assertThat(pairs.ownGpus(1)).isEqualTo("3-4");
        assertThat(new StepSize(1, 1000, Map.of("gpu:a100", 1L), true, Map.of()).allocationOptions(2))
                .contains("--gpus-per-task=a100:1");
    }

    private static String running(String id, String threads, String share) {
        return """
                JobId=%s ArrayJobId=7 ArrayTaskId=1 JobName=a
                   JobState=RUNNING Reason=None
                   NodeList=n1
                   NumNodes=1 ReqB:S:C:T=0:0:*:%s
                     %s

                """.formatted(id, threads, share);
    }

    private static Allocation read(String job, String hardware) throws IOException {
        return Allocation.of("7", words -> words[2].equals("job") ? job : "NodeName=n1 " + hardware);
    }
}
