package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent;
import org.atoll.driver.internal.json.Databind;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users stored with the release still opens, whole. The README beside the files says how they were made. */
class ReleasedFilesIT {
    /** By Newton's method, in a program that shares no code with Atoll. */
    private static final double OPTIMUM = 0.377598349795;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @BeforeEach
    void copyTheFiles() throws IOException {
        copy("release-2cc42dd", atoll.folder());
    }

    private static void copy(String resource, Path target) throws IOException {
        Path stored = Atoll.root().resolve("it/src/test/resources").resolve(resource);
        try (Stream<Path> paths = Files.walk(stored)) {
            for (Path path : paths.skip(1).toList()) {
                Files.copy(path, target.resolve(stored.relativize(path)));
            }
        }
    }

    @Test
    void aModelGivesTheSameProbabilities() throws IOException {
        Run run = atoll.run("predict", "--model", "model", "--input", "rows.svm", "--probabilities")
                .succeeds();

        assertThat(numbers(run.out())).hasSize(60).containsExactly(numbers(text("probabilities")), within(1e-15));
    }

    @Test
    void aCheckpointResumesAndReachesTheOptimum() throws IOException {
        double savedObjective = Databind.MAPPER
                .readTree(text("job/status.json"))
                .get("objective")
                .asDouble();

        Run run = atoll.job(
                        "bgd",
                        "--input",
                        "rows.svm",
                        "--intercept",
                        "--workers",
                        1,
                        "--checkpoint",
                        "checkpoint",
                        "--json")
                .succeeds();

        JobEvent.Iteration first = run.events(JobEvent.Iteration.class).get(0);
        assertThat(first.iteration()).isEqualTo(3);
        assertThat(first.objective()).isCloseTo(savedObjective, within(1e-12));
        assertThat(run.json().get("converged").asBoolean()).isTrue();
        assertThat(run.json().get("objective").asDouble()).isCloseTo(OPTIMUM, withinPercentage(1e-4));
    }

    @Test
    void aSearchOf1f588c8ResumesAtItsLastFitAndFindsTheSameModel() throws IOException {
        Path folder = Files.createDirectory(atoll.folder().resolve("old"));
        copy("release-1f588c8-search", folder);

        String options = "--runtime=threads --input=rows.svm --lambda=0.1,0.01 --folds=2 --l1=0.001";
        Run run = atoll.job("bgd", (Object[]) (options + " --checkpoint=old/search --model=new").split(" "))
                .succeeds();

        assertThat(run.events(JobEvent.Iteration.class).get(0).iteration()).isEqualTo(29);
        FittedModel released = ModelReader.read(folder.resolve("search.model").toString());
        FittedModel resumed = ModelReader.read(atoll.folder().resolve("new").toString());
        assertThat(resumed.origin()).isEqualTo(released.origin());
        assertThat(resumed.weights()).containsExactly(released.weights(), within(1e-5));
    }

    @Test
    void aTablesModelOf1f588c8PredictsAsItDid() throws IOException {
        copyTheTables();

        Run run = atoll.run("predict", "--model=old/model.json", "--input=old/new.csv")
                .succeeds();

        assertThat(numbers(run.out())).hasSize(4).containsExactly(numbers(text("old/predictions")), within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({"newton, --l1=0", "quasi-newton, --l1=0.01", "validate, '--lambda=1e-3,1e-4 --validate=valid.csv'"})
    void aTablesCheckpointOf1f588c8IsTheStartingPoint(String checkpoint, String penalty) throws IOException {
        copyTheTables();
        Files.copy(atoll.folder().resolve("old/plain.csv"), atoll.folder().resolve("valid.csv"));
        String options = "--input=old/plain.csv --label=y --intercept " + penalty;
        Run fresh = bgd(options).succeeds();

        Run run = bgd(options + " --checkpoint=old/" + checkpoint).succeeds();

        assertThat(run.err()).contains("other rules for tables, so training starts again, from its model");
        assertThat(run.events(JobEvent.Iteration.class).get(0).objective()).isLessThan(0.4);
        assertThat(run.json().get("converged").asBoolean()).isTrue();
        assertThat(run.json().get("objective").asDouble())
                .isCloseTo(fresh.json().get("objective").asDouble(), withinPercentage(1e-4));
        assertThat(bgd(options + " --checkpoint=old/" + checkpoint).succeeds().err())
                .contains("Resuming from the checkpoint")
                .doesNotContain("starts again");
    }

    @ParameterizedTest
    @CsvSource({
        "dates, --input=old/rows.csv --label=y --loss=squaredError, which has other features",
        "folds, '--input=old/folds1.csv --label=churn --lambda=10,1,0.1,0.01 --folds=5', starts again",
        "libsvm-folds, '--input=old/folds1.svm --lambda=10,1,0.1,0.01 --folds=5', other rules for folds"
    })
    void aCheckpointOf1f588c8WhoseProblemHasChangedGivesTheModelOfAFreshJob(
            String checkpoint, String options, String line) throws IOException {
        copyTheTables();
        bgd(options + " --intercept --model=fresh").succeeds();

        Run run = bgd(options + " --intercept --model=new --checkpoint=old/" + checkpoint)
                .succeeds();

        assertThat(run.err()).contains(line);
        assertThat(text("new")).isEqualTo(text("fresh"));
    }

    @Test
    void aCheckpointOf1f588c8ThatCountedRowsOfNoWeightIsTheStartingPoint() throws IOException {
        copyTheTables();

        Run run = bgd("--input=old/weighted.csv --label=y --weight=w --checkpoint=old/weighted")
                .succeeds();

        assertThat(run.err()).contains("starts again, from its model");
        assertThat(run.json().get("converged").asBoolean()).isTrue();
    }

    @Test
    void aTablesCheckpointOf1f588c8WithOtherOptionsIsRefused() throws IOException {
        copyTheTables();

        Run run = bgd("--input=old/plain.csv --label=y --lambda=0.5 --checkpoint=old/newton");

        assertThat(run.exits(2).err()).contains("is from another job", "--lambda was");
    }

    private void copyTheTables() throws IOException {
        copy("release-1f588c8-table", Files.createDirectory(atoll.folder().resolve("old")));
    }

    private Run bgd(String options) throws IOException {
        return atoll.job("bgd", (Object[]) ("--runtime=threads --json " + options).split(" "));
    }

    @Test
    void aJobFolderGivesItsStatus() throws IOException {
        Run json = atoll.start("status", "job", "--json");
        Run table = atoll.start("status", "job");

        assertKept(
                "status",
                Databind.MAPPER.readTree(text("job/status.json")),
                json.succeeds().json());
        assertThat(table.succeeds().out())
                .contains("succeeded", "iteration 3", "MasterTask", "--psuccess chose this task");
    }

    @Test
    void aJobFolderOf1f588c8InAnOpenHomeGivesItsStatusAndTheHomeIsClosed() throws IOException {
        Path home = atoll.folder().resolve("home");
        Path job = Files.createDirectories(home.resolve("jobs/old"));
        copy("release-1f588c8-job", job);
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));

        assertKept(
                "status",
                Databind.MAPPER.readTree(job.resolve("status.json").toFile()),
                atoll.run("status", "old", "--json").succeeds().json());
        assertThat(atoll.run("logs", "old").succeeds().out()).contains("warning: training reached --iterations 2");
        assertThat(Files.getPosixFilePermissions(home)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aJobFolderIsListed() throws IOException {
        String id = Databind.MAPPER.readTree(text("job/job.json")).path("id").asText();
        Files.createSymbolicLink(
                Files.createDirectories(atoll.folder().resolve("home/jobs")).resolve(id),
                atoll.folder().resolve("job"));

        assertThat(atoll.run("list").succeeds().out()).containsPattern(id + " +atoll bgd +succeeded");
    }

    @Test
    void aJobFolderGivesItsLogs() throws IOException {
        Run run = atoll.run("logs", "job").succeeds();

        assertThat(run.out().lines()).containsSubsequence(text("logs.txt").split("\n"));
    }

    /** Later releases may add fields, and the version says which format is printed. */
    private static void assertKept(String path, JsonNode stored, JsonNode printed) {
        if (stored.isObject()) {
            stored.properties().stream()
                    .filter(field -> !field.getKey().equals("version"))
                    .forEach(field ->
                            assertKept(path + "." + field.getKey(), field.getValue(), printed.path(field.getKey())));
        } else if (stored.isArray()) {
            assertThat(printed.size()).as(path).isEqualTo(stored.size());
            for (int i = 0; i < stored.size(); i++) {
                assertKept(path + "[" + i + "]", stored.get(i), printed.path(i));
            }
        } else {
            assertThat((Object) printed).as(path).isEqualTo(stored);
        }
    }

    private String text(String name) throws IOException {
        return Files.readString(atoll.folder().resolve(name));
    }

    private static double[] numbers(String lines) {
        return lines.lines().mapToDouble(Double::parseDouble).toArray();
    }
}
