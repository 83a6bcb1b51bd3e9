package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A limit on the size of a process's files stands for a full disk, since only root can make a small one. */
class FullDiskIT {
    /** In the shell's blocks of 512 bytes: 2 MiB. */
    private static final int LIMIT_BLOCKS = 4096;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void checkpointsThatDoNotFitAreAWarningAndAModelThatDoesNotIsNoReasonToTrainAgain() throws IOException {
        Path rows = Files.writeString(atoll.folder().resolve("rows"), "1 1:1 2:1\n-1 1:2 300000:1\n1 2:3\n-1 1:1\n");
        limitFiles();

        Run run = atoll.job(
                        "bgd",
                        "--input",
                        rows,
                        "--workers",
                        1,
                        "--iterations",
                        2,
                        "--checkpoint",
                        "saved",
                        "--model",
                        "/dev/full")
                .exits(2);

        assertThat(run.err())
                .containsOnlyOnce("a checkpoint was not saved. Cannot write "
                        + atoll.folder().resolve("saved"))
                .containsOnlyOnce("Training on")
                .contains("Cannot write /dev/full: No space left on device")
                .doesNotContain("\tat ");
        assertThat(run.events(JobEvent.Iteration.class))
                .extracting(JobEvent.Iteration::iteration)
                .containsExactly(0L, 1L, 2L);
        assertThat(atoll.folder().resolve("saved")).isEmptyDirectory();
    }

    @Test
    void aFullJobFolderIsAMessageAndTheEndIsRecorded() {
        limitFiles();

        Run run =
                atoll.job("exec", "--workers", 1, "--", "sh", "-c", "seq 40000").exits(1);

        assertThat(run.err()).contains(run.jobFolder().toString(), "Free space").doesNotContain("\tat ", "Exception");
        assertThat(run.events(JobEvent.class)).last().isInstanceOf(JobEvent.JobFinished.class);
    }

    @Test
    void aModelIsNotWrittenToTheMastersOwnStandardOutput() {
        Run run = atoll.job("bgd", "--workers", 1, "--model", "/dev/stdout").exits(2);

        assertThat(run.err()).contains("Cannot write /dev/stdout");
    }

    @Test
    void aJobWithNoRoomForACopyOfAtollsJarEndsRatherThanRunAnotherBuild() throws IOException {
        Path jar = Files.copy(Atoll.jar(), atoll.folder().resolve("atoll.jar"));
        limitFiles(jar);
        Run run = atoll.startJob("exec", "--workers", 1, "--", "sleep", 600);
        run.awaitTask("SlaveTask-0", 1);

        Files.delete(jar);
        Files.copy(Atoll.jar(), jar);
        run.signalTask("SlaveTask-0", "KILL");

        assertThat(run.exits(1).err()).contains(jar + " has changed since the job started");
    }

    private void limitFiles() {
        limitFiles(Atoll.jar());
    }

    private void limitFiles(Path jar) {
        List<String> words =
                new ArrayList<>(List.of("sh", "-c", "ulimit -f " + LIMIT_BLOCKS + " && exec \"$@\"", "sh"));
        words.addAll(Atoll.java(Path.of(System.getProperty("java.home")), jar));
        atoll.launcher(words);
    }
}
