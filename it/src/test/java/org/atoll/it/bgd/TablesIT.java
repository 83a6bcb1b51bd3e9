package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.harness.Needs;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemory;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From a table to scored rows, as real processes. */
class TablesIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aFoldersValueIsAColumnInTrainingValidatingTestingAndScoring() throws Exception {
        List<Double> labels = new ArrayList<>();
        for (int year = 2023; year <= 2024; year++) {
            StringBuilder rows = new StringBuilder("x,y\n");
            for (int x = 0; x < 9; x++) {
                labels.add(2.0 * x + 100 * (year - 2023));
                rows.append(x + "," + labels.get(labels.size() - 1) + "\n");
            }
            for (String root : List.of("hive", "valid")) {
                Path folder = Files.createDirectories(atoll.folder().resolve(root + "/year=" + year));
                Files.writeString(folder.resolve("part-0.csv"), rows);
            }
        }
        atoll.job(
                        "bgd",
                        "--input=hive",
                        "--validate=valid",
                        "--test=hive/*/*.csv",
                        "--label=y",
                        "--loss=squaredError",
                        "--intercept",
                        "--lambda=1e-8,1e-9",
                        "--workers=2",
                        "--model=model")
                .succeeds();
        String local =
                atoll.run("predict", "--model=model", "--input=hive").succeeds().out();
        assertThat(local.lines().map(Double::valueOf).toList())
                .zipSatisfy(labels, (predicted, label) -> assertThat(predicted).isCloseTo(label, within(1e-3)));
        atoll.job("predict", "--model=model", "--input=hive", "--workers=1", "--output=parts")
                .succeeds();
        assertThat(Files.readString(atoll.folder().resolve("parts/part-000000"))
                        + Files.readString(atoll.folder().resolve("parts/part-000001")))
                .isEqualTo(local);
    }

    @Test
    void penguinsGiveOneModelThroughAKillAndAreScoredAlikeEverywhere() throws Exception {
        Path csv = Needs.data("penguins.csv");
        Run run = atoll.startJob(
                "bgd",
                "--input",
                Needs.data("penguins.zstd.parquet"),
                "--label=species",
                "--loss=softmax",
                "--intercept",
                "--lambda=1e-2",
                "--workers=5",
                "--model=penguins.model",
                "--test",
                csv,
                "--json");
        run.awaitEvent(JobEvent.Iteration.class, event -> true);
        ProcessHandle.of(run.awaitTask("MasterTask", 1).pid()).orElseThrow().destroyForcibly();
        assertThat(run.succeeds().json().at("/test/accuracy").asDouble()).isGreaterThan(0.98);
        assertThat(run.events(JobEvent.TaskFailed.class)).isNotEmpty();
        InMemoryJob expected =
                new InMemoryJob(InMemoryJob.settings(Loss.SOFTMAX, 1e-2, 0), InMemoryJob.label("species"));
        assertThat(atoll.folder().resolve("penguins.model"))
                .content()
                .isEqualTo(expected.train(1, csv).text());

        String local = atoll.run("predict", "--model=penguins.model", "--input", csv, "--id=year", "--probabilities")
                .succeeds()
                .out();
        atoll.job(
                        "predict",
                        "--model=penguins.model",
                        "--input",
                        csv,
                        "--input",
                        csv,
                        "--id=year",
                        "--probabilities",
                        "--workers=2",
                        "--output=parts")
                .succeeds();
        assertThat(atoll.folder().resolve("parts").toFile().list())
                .containsExactlyInAnyOrder("_SUCCESS", "part-000000", "part-000001");
        assertThat(atoll.folder().resolve("parts/part-000001"))
                .content()
                .isEqualTo(local)
                .startsWith("2007,0.9");

        String manual = Files.readString(Atoll.root().resolve("docs/models.md"));
        String python = manual.split("```python\n")[1].split("```")[0] + "for row in csv.DictReader(open('" + csv
                + "')): print(*probabilities(row).values(), sep=',')";
        String theirs = atoll.startProgram(Needs.program("python3", "python3"), "-c", "import csv\n" + python)
                .succeeds()
                .out();
        assertThat(numbers(theirs))
                .hasSize(3 * 344)
                .containsExactly(numbers(local.replaceAll("(?m)^\\d+,", "")), within(1e-9));
    }

    @Test
    void aFileIsNotBothTrainedOnAndValidatedOn() throws Exception {
        Files.writeString(atoll.folder().resolve("train.csv"), "x,y\n1,0\n2,1\n");
        Files.writeString(atoll.folder().resolve("valid.csv"), "x,y\n3,0\n4,1\n");
        Run run = atoll.job("bgd", "--input=*.csv", "--validate=./valid.csv", "--label=y", "--lambda=auto");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("valid.csv is in both --input and --validate");
    }

    @Test
    void aPathStartsFromAModelAndIsValidated() throws Exception {
        Path rows = Needs.data("heart_scale");
        Files.writeString(
                atoll.folder().resolve("old"), InMemory.jobModel(rows, InMemoryJob.settings(Loss.LOGISTIC, 1, 0)));
        Run run = atoll.job(
                        "bgd",
                        "--input",
                        rows,
                        "--validate",
                        Files.copy(rows, atoll.folder().resolve("valid")),
                        "--l1=0.1,0.001",
                        "--initial-model=old",
                        "--runtime=threads")
                .succeeds();
        assertThat(run.out()).containsPattern("0.001 .* best").contains("on 270 rows");
        assertThat(run.err()).contains("which has 13 of them");
    }

    @Test
    void aPipeIsAnsweredRowByRow() throws Exception {
        Path model = Files.writeString(
                atoll.folder().resolve("m"),
                "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 1\nbias -1\nw\n1\n");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process predict = new ProcessBuilder(
                        java, "-jar", System.getProperty("atoll.jar"), "predict", "--model=" + model, "--input=-")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader answers = predict.inputReader();
                BufferedWriter rows = predict.outputWriter()) {
            for (String row : List.of("1:2", "0 1:-2", "1:-1")) {
                rows.append(row).append('\n').flush();
                FutureTask<String> answer = new FutureTask<>(answers::readLine);
                new Thread(answer).start();
                assertThat(answer).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(row.contains("-") ? "-1" : "1");
            }
        } finally {
            predict.destroyForcibly();
        }
    }

    private static double[] numbers(String lines) {
        return Stream.of(lines.strip().split("[,\n]"))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
