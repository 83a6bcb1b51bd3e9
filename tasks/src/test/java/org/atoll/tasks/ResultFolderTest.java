package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FileUtil;
import org.atoll.core.internal.json.Json;
import org.atoll.tasks.internal.storage.Claimant;
import org.atoll.tasks.internal.storage.HostProcess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFolderTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "through Hadoop: {0}")
    @ValueSource(booleans = {false, true})
    void aFolderIsOneJobsAndEndsWithNothingButItsFiles(boolean hadoop) throws IOException {
        String path = hadoop ? FaultyFileSystem.create().path(folder) : folder.toString();
        ResultFolder first = ResultFolder.claim(path);
        assertThatThrownBy(() -> ResultFolder.claim(path)).hasMessageContaining("Another job is writing");

        Files.writeString(folder.resolve(".part-0.0123456789abcdef.tmp"), "a killed attempt's");
        first.write("part-0", out -> out.write('a'));
        first.markWhole();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("part-0", "_SUCCESS", "_RUNNING");
        first.release();

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("part-0", "_SUCCESS");
        assertThatThrownBy(() -> ResultFolder.claim(path)).hasMessageContaining("new or empty");
    }

    @Test
    void aRefusalSaysWhoHasTheFolder() throws IOException {
        ResultFolder first = ResultFolder.claim(folder.toString());
        first.recordJob("job-1");
        String process = "Process " + ProcessHandle.current().pid() + " of " + System.getProperty("user.name");

        assertThatThrownBy(() -> ResultFolder.claim(folder.toString()))
                .hasMessageContainingAll(process, "is still running", "atoll status job-1");
        first.release();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRefusalSaysNoMoreThanTheClaimShows() throws IOException {
        HostProcess self = HostProcess.current();
        HostProcess earlier =
                new HostProcess(self.host(), self.machine(), self.boot(), self.pidNamespace(), self.pid(), "0");
        HostProcess contained =
                new HostProcess(self.host(), self.machine(), self.boot(), "pid:[1]", self.pid(), self.start());

        assertThat(refusalOf("key\n" + Json.write(new Claimant("ann", self.host(), self.pid(), 0, earlier))))
                .contains("took the folder at 1970-01-01T00:00:00Z, and is gone");
        assertThat(refusalOf("key\n" + Json.write(new Claimant("ann", self.host(), self.pid(), 0, contained))))
                .contains("took the folder at 1970-01-01T00:00:00Z. Name");
        assertThat(refusalOf("key\n{\"user\":\"ann\",\"host\":\"far\",\"pid\":7,\"time\":0}"))
                .contains("Process 7 of ann on far took the folder at 1970-01-01T00:00:00Z. Name");
        assertThat(refusalOf("key")).contains("while it did. Name another folder");
        assertThat(refusalOf("key\n{")).contains("does not say who");
    }

    private String refusalOf(String claim) throws IOException {
        Files.writeString(folder.resolve("_RUNNING"), claim);
        return catchThrowable(() -> ResultFolder.claim(folder.toString())).getMessage();
    }

    @Test
    @Timeout(60)
    void ofJobsThatStartTogetherExactlyOneGetsIt() throws Exception {
        int jobs = 8;
        CyclicBarrier start = new CyclicBarrier(jobs);
        Callable<Boolean> job = () -> {
            start.await();
            try {
                ResultFolder.claim(folder.resolve("new").toString());
                return true;
            } catch (BadInputException e) {
                return false;
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(jobs);
        try {
            assertThat(threads.invokeAll(Collections.nCopies(jobs, job)))
                    .map(Future::get)
                    .containsOnlyOnce(true);
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void aJobWhoseFolderWasDeletedLeavesTheNextOneAlone() throws IOException {
        ResultFolder first = ResultFolder.claim(folder.toString());
        FileUtil.fullyDeleteContents(folder.toFile());
        ResultFolder second = ResultFolder.claim(folder.toString());
        second.write("part-0", out -> out.write('b'));

        assertThatThrownBy(() -> first.write("part-0", out -> out.write('a'))).hasMessageContaining("taken by another");
        assertThatThrownBy(first::markWhole).isInstanceOf(BadInputException.class);
        first.release();

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("part-0", "_RUNNING");
        assertThat(folder.resolve("part-0")).hasContent("b");
    }

    @Test
    void ofTwoWritersOfOneFileTheLaterFailsIfItsDraftIsDeleted() {
        String file = folder.resolve("scored").toString();

        assertThatThrownBy(() -> DataFiles.replace(file, out -> {
                    DataFiles.replace(file, other -> other.write('b'));
                    DataFiles.deleteDrafts(file);
                }))
                .hasMessageContaining("another command writes the same file");

        assertThat(folder.toFile().list()).containsExactly("scored");
        assertThat(folder.resolve("scored")).hasContent("b");
    }
}
