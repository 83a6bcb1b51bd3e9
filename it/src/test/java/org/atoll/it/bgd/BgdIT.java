package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.atoll.cli.bgd.SyntheticSample;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.GatedJdk;
import org.atoll.trainer.harness.Needs;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemory;
import org.atoll.trainer.training.Method;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code atoll bgd} as real processes. The expected models come from training in this JVM, on one thread. */
class BgdIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void withoutInputItTrainsOnASampleAndSaysSo() {
        Run run = atoll.job(
                        "bgd",
                        "-eta",
                        0.1,
                        "-iterations",
                        3,
                        "-loss",
                        "logLoss",
                        "-lambda",
                        0.01,
                        "-eps",
                        0,
                        "-dim",
                        5,
                        "--optimizer=gd")
                .succeeds();

        assertThat(run.err())
                .contains("synthetic", "-eta is ignored", "reached --iterations 3", "iteration    3  objective");
        assertThat(run.out()).startsWith("Stopped after 3 iterations").contains("2000 rows of 5 features");
        assertThat(run.events(JobEvent.Iteration.class))
                .extracting(JobEvent.Iteration::iteration)
                .containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void liblinearReadsTheModelOfA9aAndFindsTheSameAccuracy() {
        Path model = atoll.folder().resolve("model");

        JsonNode result = atoll.job(
                        "bgd", "--input", Needs.data("a9a"), "--test", Needs.data("a9a.t"), "--model", model, "--json")
                .succeeds()
                .json();

        assertThat(result.get("rows").asInt()).isEqualTo(32_561);
        assertThat(result.get("features").asInt()).isEqualTo(123);
        assertThat(result.get("converged").asBoolean()).isTrue();
        assertThat(result.get("objective").asDouble()).isCloseTo(0.324506924714, withinPercentage(1e-4));
        double accuracy = result.at("/test/accuracy").asDouble();
        assertThat(accuracy).isBetween(0.849, 0.851);
        assertThat(atoll.startProgram(
                                Needs.program("liblinear-predict", "liblinear-tools"),
                                Needs.data("a9a.t"),
                                model,
                                "labels")
                        .succeeds()
                        .out())
                .contains("(" + Math.round(accuracy * 16_281) + "/16281)");
        assertThat(atoll.run("predict", "--model", model, "--input", Needs.data("a9a.t"), "--json")
                        .succeeds()
                        .json())
                .isEqualTo(result.get("test"));
    }

    @ParameterizedTest
    @CsvSource({"1, 3, flat, 0.5", "2, 1, ring, 1", "5, 2, tree, 0"})
    void theModelIsTheSameOnAnyGroupAndAfterInjectedFailures(int workers, int cores, String topology, double psuccess)
            throws Exception {
        Path sample = sample();
        List<String> rows = new ArrayList<>(Files.readAllLines(sample));
        Collections.shuffle(rows, new Random(workers));
        Path parts = Files.createDirectory(atoll.folder().resolve("my parts, all"));
        Files.writeString(parts.resolve("_SUCCESS"), "not rows");
        Files.writeString(parts.resolve("part-0"), "");
        Files.writeString(parts.resolve("part-1"), "\ufeff" + String.join("\r\n", rows.subList(0, 1500)));
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(atoll.folder().resolve("rest.gz")))) {
            out.write(String.join("\n", rows.subList(1500, rows.size())).getBytes(StandardCharsets.UTF_8));
        }
        Path models = Files.createDirectory(atoll.folder().resolve("models"));

        Run run = atoll.job(
                        "bgd",
                        "--input",
                        parts,
                        "--input",
                        "*.gz",
                        "--model",
                        "models/m",
                        "--intercept",
                        "--workers",
                        workers,
                        "--cores",
                        cores,
                        "--topology",
                        topology,
                        "--fanout",
                        2,
                        "--psuccess",
                        psuccess,
                        "--max-attempts",
                        1)
                .succeeds();

        assertThat(models.resolve("m")).content().isEqualTo(expectedModel(sample));
        assertThat(models.toFile().list()).containsExactly("m");
        if (psuccess == 0) {
            assertThat(run.events(JobEvent.TaskFailed.class)).hasSizeGreaterThan(5);
        }
    }

    /** The second feature tells the labels apart by its last bit, which no model of doubles can use. */
    @Test
    void aFitThatIsFarFromItsOptimumFailsUnlessTheUsersLimitEndedIt() throws IOException {
        String low = " 2:72000000000000000\n";
        String high = " 2:72000000000000016\n";
        Files.writeString(
                atoll.folder().resolve("rows"),
                "1 1:1" + low + "2 1:-1" + low + "1.5 1:2" + low + "7 1:1" + high + "8" + high);
        String options = "--runtime=threads --input=rows --loss=squaredError --intercept --model=m --json";

        Run stalled = atoll.job("bgd", (Object[]) options.split(" ")).exits(1);

        assertThat(stalled.json().get("converged").asBoolean()).isFalse();
        assertThat(stalled.json().get("exit_status").asInt()).isEqualTo(1);
        assertThat(stalled.err()).contains("The likeliest cause is feature 2", "may be far");
        assertThat(atoll.folder().resolve("m")).isNotEmptyFile();
        atoll.job("bgd", (Object[]) (options + " --iterations=0").split(" ")).succeeds();
    }

    @Test
    void aSecondRunResumesFromTheCheckpointAndAnotherJobIsRefused() throws Exception {
        Path sample = sample();
        atoll.job("bgd", "--input", sample, "--intercept", "--checkpoint", "saved", "--workers", 1, "--iterations", 4)
                .succeeds();

        Run resumed = atoll.job("bgd", "--input", sample, "--intercept", "--checkpoint", "saved", "--model", "m")
                .succeeds();
        Run other = atoll.job("bgd", "--input", sample, "--checkpoint", "saved", "--workers", 1)
                .exits(2);

        assertThat(resumed.events(JobEvent.Iteration.class).get(0).iteration()).isEqualTo(4);
        assertThat(atoll.folder().resolve("m")).content().isEqualTo(expectedModel(sample));
        assertThat(other.err()).contains("--intercept was on and is now off");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 3:0.5 7      | 1 1:1 | sample, line 2001, "1 3:0.5 7": "7" has no value
            1 4294967297:1 | 1 1:1 | the index is above the limit of 4294967296
            1 1:1          | 7 1:1 | test, line 1, "7 1:1": the model knows only the labels -1 and 1
            """)
    void badRowsAreNotRetriedAndLeaveTheOldModel(String row, String testRow, String message) throws IOException {
        Path input = Files.writeString(sample(), row, StandardOpenOption.APPEND);
        Path test = Files.writeString(atoll.folder().resolve("test"), testRow);
        Path model = Files.writeString(atoll.folder().resolve("model"), "earlier");

        Run run = atoll.job("bgd", "--input", input, "--test", test, "--model", model, "--workers", 1)
                .exits(2);

        assertThat(run.err()).contains(message).doesNotContain("\tat ");
        assertThat(run.events(JobEvent.TaskRunning.class)).allMatch(started -> started.attempt() == 1);
        assertThat(model).hasContent("earlier");
    }

    @Test
    void dataThatDoesNotFitNamesTheRemedy() throws IOException {
        Path input = atoll.folder().resolve("large.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(input))) {
            byte[] rows =
                    "1 1:1 2:1 3:1 4:1\n0 5:1 6:1 7:1 8:1\n".repeat(10_000).getBytes(StandardCharsets.UTF_8);
            for (int i = 0; i < 120; i++) {
                out.write(rows);
            }
        }

        Run run = atoll.job("bgd", "--input", input, "--memory", 256, "--workers", 1)
                .exits(2);

        assertThat(run.err())
                .contains("does not fit", "Raise --memory or --workers")
                .doesNotContain("OutOfMemoryError");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --input=missing        | missing does not exist
            --test=missing         | missing does not exist
            --test=table.csv       | looks like CSV
            --model=missing/model  | there is no folder
            --model=sample         | which is an input
            --loss=hinge           | --loss must be
            --lambda=-1            | --lambda must be 0 or more
            """)
    void whatTheClientCanSeeIsRefusedBeforeAnyProcessStarts(String option, String message) throws IOException {
        Files.writeString(atoll.folder().resolve("table.csv"), "1,2,3\n");

        Run run = atoll.job("bgd", "--input", sample(), option).exits(2);

        assertThat(run.err()).contains(message);
        assertThat(run.events(JobEvent.DriverRunning.class)).isEmpty();
    }

    @Test
    void aTestFileThatChangesDuringTrainingGivesNoFiguresAndTheModelIsKept() throws IOException {
        Path test = Files.copy(sample(), atoll.folder().resolve("test"));
        // Without its slave the job cannot end before the file has changed.
        GatedJdk jdk = GatedJdk.in(atoll.folder());
        jdk.hold("SlaveTask-0");
        Run run = atoll.startJob(
                "bgd",
                "--input",
                sample(),
                "--test",
                test,
                "--model",
                "kept",
                "--workers",
                1,
                "--java-home",
                jdk.home());

        run.awaitTask("MasterTask", 1);
        Files.writeString(test, "1 1:1\n");
        jdk.admit("SlaveTask-0");

        assertThat(run.exits(2).err()).contains(test + " was changed while the job ran", "was saved to kept");
        assertThat(run.out()).doesNotContain("Test:");
        assertThat(atoll.folder().resolve("kept")).isNotEmptyFile();
        assertThat(run.events(JobEvent.JobFinished.class))
                .extracting(JobEvent.JobFinished::state)
                .containsExactly(JobEvent.State.FAILED);
        assertThat(run.jobFolder().resolve("report.html"))
                .content()
                .contains("\"state\":\"failed\"", "could not be tested")
                .doesNotContain("\"state\":\"succeeded\"");
        assertThat(atoll.run("status", run.jobFolder()).out())
                .contains("failed", "could not be tested")
                .doesNotContain("succeeded");
        assertThat(atoll.run("list").succeeds().out()).contains("failed").doesNotContain("succeeded");
    }

    private Path sample() throws IOException {
        Path file = atoll.folder().resolve("sample");
        SyntheticSample.write(file, SyntheticSample.FEATURES);
        return file;
    }

    private static String expectedModel(Path input) throws Exception {
        return InMemory.jobModel(input, InMemory.settings(Loss.LOGISTIC, true, Method.NEWTON, 1000));
    }
}
