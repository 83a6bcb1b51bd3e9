package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.programs.LargeState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A state of 320 MB, on workers whose heaps have less than that. */
class PartitionsIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void theSurvivorsOfAKillTakeItOver() throws Exception {
        assertThat(survives("--workers=4", "--memory=320").err()).doesNotContain("waits for another worker");
    }

    @Test
    void survivorsThatCannotHoldItWaitForTheReplacement() throws Exception {
        assertThat(survives("--workers=2", "--memory=480").err())
                .contains("The partitions do not fit on 1 worker", "The job waits for another worker");
    }

    private Run survives(String workers, String memory) throws IOException, InterruptedException {
        String jar = "--jar=" + Jars.ofPackage(LargeState.class, atoll.folder().resolve("program.jar"));
        Run run = atoll.job("run", jar, "--task=" + LargeState.class.getName(), workers, memory)
                .succeeds();

        assertThat(run.out()).contains("40000000 elements are right");
        assertThat(run.events(TaskFailed.class)).hasSize(1);
        assertThat(run.err()).doesNotContain("starts again");
        return run;
    }
}
