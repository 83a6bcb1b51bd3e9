package org.atoll.driver.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFolderTest {
    private final String first = "first-" + UUID.randomUUID();
    private final String second = "second-" + UUID.randomUUID();

    @TempDir
    Path path;

    @Test
    void isFoundByItsIdOrItsPathAndKeepsItsSecretToItsOwner() throws IOException {
        JobFolder folder = create(first, false);
        assertThat(JobFolder.find(first)).isEqualTo(folder).isEqualTo(JobFolder.find(path.toString()));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.secretFile())))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> JobFolder.find(second))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(second);
    }

    @Test
    void aNewJobMovesTheOldOneAsideAndLeavesTheUsersFiles() throws IOException {
        JobFolder old = create(first, false);
        byte[] oldSecret = old.secret().bytes();
        Files.writeString(old.events(), "old events\n");
        Files.writeString(path.resolve("model"), "weights");

        JobFolder folder = create(second, false);

        assertThat(folder.events()).isEmptyFile();
        assertThat(folder.secret().bytes()).isNotEqualTo(oldSecret);
        assertThat(JobFolder.find(first).events()).hasContent("old events");
        assertThat(path.resolve("model")).hasContent("weights");
    }

    @Test
    void refusesTheFolderOfARunningJob() throws IOException {
        JobFolder running = create(first, false);
        assertThatThrownBy(() -> create(second, true)).hasMessageContaining("A job is running in");
        assertThat(JobFolder.open(running.path())).isEqualTo(running);

        Closeable lock = FolderLock.take(path);
        assertThatThrownBy(() -> FolderLock.take(path)).hasMessageContaining("A job is running in");
        lock.close();
        FolderLock.take(path).close();
    }

    @Test
    void touchesNoFileThatIsNotItsOwn() throws IOException {
        Files.writeString(Files.createDirectory(path.resolve("work")).resolve("thesis"), "text");
        assertThatThrownBy(() -> create(first, false)).hasMessageContainingAll("work", "--job-dir");
        Files.writeString(path.resolve("job.json"), "{\"name\": \"someone else's\"}");
        assertThatThrownBy(() -> create(first, false)).isInstanceOf(BadInputException.class);
        assertThat(path.resolve("work/thesis")).hasContent("text");
    }

    @Test
    void refusesALaterVersion() throws IOException {
        Files.writeString(path.resolve("job.json"), "{\"version\": 2, \"id\": \"x\"}");
        assertThatThrownBy(() -> JobFolder.find(path.toString())).hasMessageContaining("version 1");
    }

    private JobFolder create(String id, boolean earlierRuns) throws IOException {
        return JobFolder.create(
                path.toRealPath(),
                new JobFolder.Description(JobFolder.VERSION, id, "name", "local", 0, null, null),
                earlier -> earlierRuns);
    }
}
