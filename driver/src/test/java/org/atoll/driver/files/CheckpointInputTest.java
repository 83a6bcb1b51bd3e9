package org.atoll.driver.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.parameters.CheckpointAnyInput;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Workers;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A checkpoint resumes with the bytes that it was saved with, and with no others. */
class CheckpointInputTest {
    private static final long PER_STEP = 3 * numbers().sum();

    @TempDir
    Path folder;

    private Path rows;

    @NamedParameter(doc = "A file beside the input.")
    static final class Lookup implements Name<String> {}

    /** More than two MiB, so that the middle is far from both ends. */
    private static LongStream numbers() {
        return LongStream.range(1_000_000, 1_300_000);
    }

    @BeforeEach
    void writeTheInput() throws IOException {
        rows = Files.write(
                folder.resolve("rows"), numbers().mapToObj(Long::toString).toList());
    }

    @Test
    void aCopyOfTheInputResumesHoweverItIsCut() throws Exception {
        assertThat(total(run(job(Summing.OnElastic.class), 4))).isEqualTo(4 * PER_STEP);
        rows = Files.move(rows, folder.resolve("copy"));

        assertThat(total(run(job(Summing.OnElastic.class).set(Workers.class, 7), 5)))
                .isEqualTo(5 * PER_STEP);
        assertThat(Summing.FIRST_STEP).hasValueGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(classes = {Summing.OnElastic.class, Summing.Alone.class})
    void aLineEditedInTheMiddleIsRefused(Class<? extends Task> task) throws Exception {
        total(run(job(task), 2));
        editTheMiddle();

        assertRefused(run(job(task), 3), "the input was");
    }

    @ParameterizedTest
    @ValueSource(classes = {Summing.OnElastic.class, Summing.Alone.class})
    void aCheckpointOfTheReleaseResumesAndIsThenKnownByAllItsInput(Class<? extends Task> task) throws Exception {
        Path saved = Files.createDirectory(folder.resolve("saved"));
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/release-1f588c8", task.getSimpleName()))) {
            for (Path file : files.toList()) {
                Files.copy(file, saved.resolve(file.getFileName()));
            }
        }
        assertRefused(run(job(task).set(Summing.Factor.class, 4), 6), "actor was");

        assertThat(total(run(job(task), 6))).isEqualTo(6 * PER_STEP);
        assertThat(Summing.FIRST_STEP).hasValueGreaterThanOrEqualTo(4);

        editTheMiddle();
        assertRefused(run(job(task), 7), "the input was");
    }

    @Test
    void aFileBesideTheInputCountsTooEvenWhereTheInputDoesNot() throws Exception {
        Path lookup = Files.writeString(folder.resolve("lookup"), "a");
        Path shipped = Files.writeString(folder.resolve("shipped"), "a");
        Job job = job(Summing.Alone.class)
                .inputFile(Lookup.class, lookup.toString())
                .file(shipped)
                .set(CheckpointAnyInput.class, true);
        total(run(job, 2));

        editTheMiddle();
        assertThat(total(run(job, 2))).isEqualTo(2 * PER_STEP);

        Files.writeString(lookup, "b");
        Files.writeString(shipped, "b");
        assertRefused(run(job, 2), "Lookup was", "the file shipped was");
    }

    private void editTheMiddle() throws IOException {
        Files.writeString(rows, Files.readString(rows).replace("1150000", "1150001"));
    }

    private Job job(Class<? extends Task> task) {
        return Job.of(task)
                .input(rows.toString())
                .set(Workers.class, 1)
                .set(Summing.Factor.class, 3)
                .set(CheckpointDirectory.class, folder.resolve("saved").toString());
    }

    private static JobResult run(Job job, int steps) throws Exception {
        Summing.steps = steps;
        Summing.FIRST_STEP.set(Long.MAX_VALUE);
        try (TestJob started = TestJob.start(job)) {
            return started.await(Duration.ofSeconds(60));
        }
    }

    private static long total(JobResult result) {
        assertThat(result.exitStatus()).as(result.message()).isZero();
        return Long.parseLong(new String(result.results().get(JobInfo.slave(0)), StandardCharsets.UTF_8));
    }

    private static void assertRefused(JobResult result, String... differences) {
        assertThat(result.exitStatus()).as(result.message()).isEqualTo(2);
        assertThat(result.message()).contains(differences);
    }
}
