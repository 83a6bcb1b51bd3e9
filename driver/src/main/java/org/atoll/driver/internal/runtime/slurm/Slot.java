package org.atoll.driver.internal.runtime.slurm;

import java.util.ArrayList;
import java.util.List;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/** Room for one evaluator: the one with this index, of those that an allocation can hold on a node. */
record Slot(String allocation, Node node, int index) {
    /**
     * Returns the words that start a step here. A step that cannot start fails at once with Slurm's reason, where it
     * would otherwise wait in silence.
     */
    List<String> srun(String job, List<String> options) {
        List<String> words = new ArrayList<>(List.of(
                "srun",
                "--jobid=" + allocation,
                "--job-name=" + job,
                "--nodelist=" + node.name(),
                "--nodes=1",
                "--ntasks=1",
                "--immediate",
                "--export=ALL",
                "--mpi=none",
                "--chdir=/",
                "--input=none",
                "--unbuffered"));
        words.addAll(options);
        return Slurm.command(words);
    }
}
