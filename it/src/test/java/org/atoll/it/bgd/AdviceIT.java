package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code bgd} tells a user to do leads to the right result. */
class AdviceIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void theMemoryThatARefusalNamesIsEnoughForTheWholeTraining() throws IOException {
        // The indices grow from row to row, and all but the first few are too large for the first run.
        Random random = new Random(1);
        StringBuilder rows = new StringBuilder();
        for (int row = 1; row <= 200; row++) {
            rows.append(random.nextInt(2) + " " + (1 + row % 7) + ":" + random.nextInt(9) + " " + row * 4000 + ":1\n");
        }
        Path input = Files.writeString(atoll.folder().resolve("rows"), rows);

        Run refused = train(input, 128).exits(2);
        int advisedMb = Integer.parseInt(refused.err().replaceFirst("(?s).*needs about --memory (\\d+),.*", "$1"));
        Run advised = train(input, advisedMb).succeeds();

        assertThat(refused.err()).contains("line 200", "a model of 800000 features");
        assertThat(advised.events(JobEvent.TaskFailed.class)).isEmpty();
        assertThat(advised.json().get("iterations").asInt())
                .as("enough for the solver to hold all of its vectors")
                .isGreaterThan(2);
    }

    @Test
    void anIndexZeroInTheTestRowsAloneIsAFeatureThatTheModelNeverSaw() throws IOException {
        Files.writeString(atoll.folder().resolve("train"), "1 1:1\n-1 2:1\n");
        Files.writeString(atoll.folder().resolve("test"), "1 1:1\n1 0:9 1:1\n-1 0:9 2:1\n");

        Run run = atoll.job("bgd", "--input", "train", "--test", "test", "--workers", 1, "--json")
                .succeeds();

        assertThat(run.json().at("/test/accuracy").asDouble()).isEqualTo(1);
        assertThat(run.err()).contains("line 2", "index 0 is not in the model").doesNotContain("--index-base");
    }

    private Run train(Path input, int memoryMb) {
        return atoll.job(
                "bgd", "--input", input, "--memory", memoryMb, "--workers", 1, "--eps", 0, "--iterations", 8, "--json");
    }
}
