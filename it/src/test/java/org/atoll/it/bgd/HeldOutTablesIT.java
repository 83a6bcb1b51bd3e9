package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that a model is tested, validated or scored on. */
class HeldOutTablesIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --test     | logLoss      | area,built,y;1,2,0;;3,old,1 | bad.csv, line 4, column 2
            --test     | logLoss      | area,y;1,0                  | bad.csv has no column "built"
            --test     | logLoss      | area,built,y;1,2,7          | knows only the labels 0 and 1
            --test     | squaredError | area,built,y;1,2,dear       | its label is not a number
            --validate | logLoss      | area,built,y;1,2,0;;3,old,1 | bad.csv, line 4, column 2
            --validate | logLoss      | area,y;1,0                  | bad.csv has no column "built"
            --validate | logLoss      | area,built,y;1,2,7          | knows only the labels 0 and 1
            """)
    void aBadTableIsRefusedBeforeTraining(String option, String loss, String rows, String message) throws IOException {
        Path good = write("good.csv", "area,built,y\n1,5,0\n2,3,1\n3,4,0\n4,1,1\n");
        Path bad = write("bad.csv", rows.replace(';', '\n'));

        Run run = atoll.job(
                "bgd",
                "--input",
                good,
                "--label=y",
                "--loss",
                loss,
                option,
                Files.copy(good, atoll.folder().resolve("other.csv")),
                option,
                bad,
                "--model=model",
                "--runtime=threads");

        assertThat(run.exits(2).err()).contains(message).doesNotContain("Training on");
        assertThat(run.events(JobEvent.Iteration.class)).isEmpty();
        assertThat(atoll.folder().resolve("model")).doesNotExist();
    }

    @Test
    void countsWeighInTheTestAndInAJobOfPredictWhateverTheDefaults() throws IOException {
        Path counts = write("counts.csv", "plan,churn,n\na,yes,900\na,no,100\n,,\nb,yes,50\nb,no,950\n");
        JsonNode test = atoll.job(
                        "bgd",
                        "--input",
                        counts,
                        "--test",
                        counts,
                        "--label=churn",
                        "--weight=n",
                        "--intercept",
                        "--model=model",
                        "--workers=1",
                        "--json")
                .succeeds()
                .json()
                .get("test");
        assertThat(test.get("rows").asInt()).isEqualTo(4);
        assertThat(test.get("accuracy").asDouble()).isEqualTo(0.925);
        assertThat(test.get("auc").asDouble()).isCloseTo(0.926065, within(1e-6));

        String shared = "output=kept\nreceivers=3\n";
        write("home/defaults.properties", shared);
        Run alone = atoll.run("predict", "--model=model", "--input", counts, "--weight=n")
                .succeeds();
        assertThat(alone.out().lines()).hasSize(5);
        assertThat(alone.err()).contains("accuracy 92.5000% (1850 of 2000 rows, by weight)");
        assertThat(atoll.folder().resolve("kept")).doesNotExist();

        write("home/defaults.properties", shared + "predict.workers=2\npredict.runtime=threads\n");
        JsonNode job = atoll.run(
                        "predict", "--model=model", "--input", counts, "--weight=n", "--output=parts", "--json")
                .succeeds()
                .json();
        assertThat(job.get("accuracy").asDouble()).isEqualTo(0.925);
        assertThat(job.get("log_loss").asDouble())
                .isCloseTo(test.get("log_loss").asDouble(), within(1e-12));
        assertThat(atoll.folder().resolve("parts/part-000000")).content().isEqualTo(alone.out());
    }

    @Test
    void aCheckpointDoesNotDependOnTheTestWhichMayHavePartitions() throws IOException {
        write("rows/built=1/part.csv", "area,y\n1,0\n2,1\n3,0\n");
        write("rows/built=2/part.csv", "area,y\n1,1\n2,0\n4,1\n");
        Function<String, Run> train = option -> atoll.job(
                        "bgd",
                        "--input",
                        atoll.folder().resolve("rows"),
                        "--label=y",
                        "--checkpoint=saved",
                        "--runtime=threads",
                        option)
                .succeeds();
        train.apply("--iterations=1");

        Run resumed = train.apply("--test=rows");

        assertThat(resumed.err()).contains("Resuming from the checkpoint of iteration 1");
        assertThat(resumed.out()).contains("Test: accuracy", "of 6 rows");
    }

    private Path write(String name, String text) throws IOException {
        Path file = atoll.folder().resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
