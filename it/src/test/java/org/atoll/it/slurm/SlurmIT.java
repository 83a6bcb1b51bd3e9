package org.atoll.it.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.atoll.it.harness.Run;
import org.atoll.it.join.JoinedPrograms;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short form of {@link SlurmCheck}. */
class SlurmIT extends OnSlurm {
    private static final int ITERATIONS = 200;

    @Test
    void trainsTheLocalModelThroughTheLossOfAStepAndOfANode() throws IOException {
        Run run = train(
                "model",
                ITERATIONS,
                "--runtime",
                "slurm",
                "--workers",
                3,
                "--max-attempts",
                2,
                "--heartbeat-timeout",
                5);
        awaitIteration(run, 5);
        // Without its master the job cannot end before the replacement has come.
        signal(run.awaitTask(MASTER, 1), "KILL");
        String node = nodeOf(run.awaitTask(MASTER, 2));
        atoll.startProgram(cluster.resolve("lose"), node).succeeds();

        // A second failure would be the last, if it counted.
        assertThat(nodeOf(run.awaitTask(MASTER, 3))).isNotEqualTo(node);
        run.succeeds();
        assertLocalModel("model", ITERATIONS);
        assertThat(atoll.run("logs", run.jobFolder(), MASTER).succeeds().out()).contains("Killed");
        // Until the controller has given up on the node, it shows an allocation that has ended as completing.
        onLogin("scontrol", "update", "NodeName=" + node, "State=DOWN", "Reason=lost");
        assertNothingIsLeft(run);
    }

    @Test
    void everyThreadOfACoreTakesAnEvaluator() {
        atoll.through(cluster.resolve("login"), "salloc", "--ntasks=4");
        Run run = atoll.job("exec", "--runtime", "slurm", "--workers", 4, "--", "hostname");
        assertThat(run.succeeds().out().lines()).hasSize(4).allMatch(line -> line.endsWith("node1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"spot", "graceful"})
    void goesOnInAnotherAllocationWhenItIsPreempted(String partition) throws IOException {
        Run run = train("model", ITERATIONS, "--runtime", "slurm", "--queue", partition, "--max-attempts", 1);
        awaitIteration(run, 5);
        String node = nodeOf(run.awaitTask(MASTER, 1));
        onLogin("sbatch", "--exclusive", "--nodelist=" + node, "--job-name=urgent", "--wrap=sleep 600");

        assertThat(nodeOf(run.awaitTask(MASTER, 2))).isNotEqualTo(node);
        run.succeeds();
        assertLocalModel("model", ITERATIONS);
        onLogin("scancel", "--name=urgent");
        assertNothingIsLeft(run);
    }

    @Test
    void waitsForAControllerThatIsDownWhenATaskDies() throws IOException {
        Run run = train("model", ITERATIONS, "--runtime", "slurm", "--max-attempts", 2);
        awaitIteration(run, 5);
        onLogin("scontrol", "shutdown", "slurmctld");
        signal(run.awaitTask(MASTER, 1), "KILL");
        run.awaitThat("Slurm's reason", () -> run.err().contains("Unable to contact slurm controller"));
        onLogin("slurmctld");

        run.succeeds();
        assertLocalModel("model", ITERATIONS);
        assertNothingIsLeft(run);
    }

    @Test
    void srunStartsAJoinedProgram() throws IOException {
        JoinedPrograms.prepare(atoll, "node1:29400");
        assertThat(onLogin("srun", "--nodes=2", "--ntasks=3", JoinedPrograms.java(), "Mean")
                        .lines())
                .containsExactlyInAnyOrder(
                        "Rank 0 has the mean 2.0", "Rank 1 has the mean 2.0", "Rank 2 has the mean 2.0");
    }
}
