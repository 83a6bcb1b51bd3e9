package org.atoll.driver.internal.runtime.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class AllocationsTest {
    private static final String RUNNING = """
            JobId=7 JobName=a
               JobState=RUNNING Reason=None NodeList=n1
                 Nodes=n1 CPU_IDs=0-1 Mem=0 GRES=
            """;

    @Test
    @Timeout(20)
    void slurmIsAskedOnceAboutAnAllocationThatOutlivesItsSalloc() throws IOException, InterruptedException {
        Allocations allocations = new Allocations(
                new StepSize(1, 1000, Map.of(), true, Map.of()),
                words -> words[2].equals("job") ? RUNNING : "NodeName=n1");
        Process holder = new ProcessBuilder("cat").start();
        Salloc salloc = new Salloc(holder, 2);
        try {
            allocations.add("7", salloc);
            assertThat(allocations.isOutdated()).isTrue();
            assertThat(allocations.refresh()).isEmpty();
            assertThat(allocations.isOutdated()).isFalse();
        } finally {
            holder.destroyForcibly();
        }
        while (salloc.end().isEmpty()) {
            Thread.sleep(5);
        }

        assertThat(allocations.isOutdated()).isTrue();
        assertThat(allocations.refresh()).isEmpty();
        assertThat(allocations.isOutdated()).isFalse();
        assertThat(allocations.free()).hasSize(2);
    }
}
