package org.atoll.core.internal.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaunchTest {
    private static final String BY_HAND = "RANK=1 WORLD_SIZE=3";
    private static final String SRUN = "SLURM_PROCID=1 SLURM_NTASKS=3 SLURM_JOB_ID=12 SLURM_STEP_ID=";
    private static final String SRUN_OF_ONE = BY_HAND + " SLURM_PROCID=0 SLURM_NTASKS=1 SLURM_STEP_ID=5 SLURM_JOB_ID=";
    private static final String MPIRUN = "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=3 PMIX_NAMESPACE=";

    @Test
    void theInnermostLauncherOfTheWholeGroupNamesIt() {
        assertThat(launch(SRUN + 0).id()).isEqualTo("slurm-12.0");
        assertThat(launch(BY_HAND + " " + SRUN + 0).id()).isEqualTo("slurm-12.0");
        assertThat(launch(MPIRUN + "77 " + SRUN + 0).id()).isEqualTo("mpirun-77");
        assertThat(launch("PMI_RANK=1 PMI_SIZE=3 PMI_JOBID=12.0 " + SRUN + 0).id())
                .isEqualTo("pmi-12.0");
        assertThat(launch(BY_HAND + " TORCHELASTIC_RUN_ID=a " + SRUN + 0).id()).isEqualTo("torchrun-a");
        assertThat(launch(MPIRUN + "77 ATOLL_LAUNCH_ID=mine").id()).isEqualTo("mine");
    }

    @Test
    void withoutSuchAnIdTheSlurmJobDoes() {
        assertThat(launch(SRUN_OF_ONE + 12).id()).isEqualTo("slurm-12");
        assertThat(launch("PMI_RANK=1 PMI_SIZE=3 " + SRUN + 0).id()).isEqualTo("slurm-12");
        assertThat(launch(BY_HAND + " TORCHELASTIC_RUN_ID=none").id()).isEqualTo("default");
    }

    @Test
    void aMemberThatIsStartedSinglyMayReplaceOneButNotBeAmongTheFirst() {
        Launch job = launch(SRUN + 0);
        assertThat(Stream.of(BY_HAND, SRUN_OF_ONE + 12).map(LaunchTest::launch))
                .allMatch(job::acceptsReplacement)
                .noneMatch(job::includes);
        assertThat(job.acceptsReplacement(launch(SRUN_OF_ONE + "13 ATOLL_LAUNCH_ID=slurm-12.0")))
                .isTrue();
    }

    @Test
    void aProcessOfAnotherLaunchReplacesNobody() {
        assertThat(Stream.of(SRUN + 1, SRUN_OF_ONE + 13, MPIRUN + 77, BY_HAND + " ATOLL_LAUNCH_ID=other")
                        .map(LaunchTest::launch))
                .noneMatch(launch(SRUN + 0)::acceptsReplacement)
                .noneMatch(launch(BY_HAND)::acceptsReplacement);
        assertThat(launch(BY_HAND + " ATOLL_LAUNCH_ID=mine").acceptsReplacement(launch(BY_HAND)))
                .isFalse();
    }

    private static Launch launch(String environment) {
        Map<String, String> variables = Stream.of(environment.split(" "))
                .map(each -> each.split("="))
                .collect(Collectors.toMap(each -> each[0], each -> each[1]));
        return new JoinSettings(variables, null).launch();
    }
}
