package org.atoll.tasks.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.FaultyFileSystem;
import org.atoll.tasks.internal.agent.PartFolder.Draft;
import org.atoll.tasks.internal.agent.PartFolder.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commits that are cut short or come late, on a Hadoop file system whose rename never overwrites. */
class PartFolderTest {
    private final FaultyFileSystem files = FaultyFileSystem.create();

    @TempDir
    Path local;

    private PartFolder folder;

    @BeforeEach
    void claim() throws IOException {
        folder = PartFolder.claim(files.path(local), "job", "first");
    }

    @Test
    void anotherMemberFinishesACommitThatWasCutShort() throws IOException {
        step(folder, 1, "a", "b", "c");
        files.fail(FaultyFileSystem.Operation.RENAME, 1, Integer.MAX_VALUE);
        assertThatThrownBy(() -> folder.commit(1, 1)).isInstanceOf(IOException.class);
        assertThat(local.resolve("part-00000")).exists();
        assertThat(local.resolve("_SUCCESS")).doesNotExist();

        files.repair();
        PartFolder.claim(files.path(local), "job", "first").commit(2, 1);
        assertHolds("a", "b", "c");
    }

    @Test
    void anEvictedMemberCannotCommitAnEarlierRunOfTheStep() throws IOException {
        step(folder, 1, "a", "b", "c");
        step(folder, 2, "ab", "c");
        assertThatThrownBy(() -> folder.commit(1, 1)).hasMessageContaining("has gone on without this task");
        folder.commit(2, 1);

        assertThatThrownBy(() -> step(folder, 1, "x", "y", "z")).hasMessageContaining("has gone on without this task");
        assertThatThrownBy(() -> folder.commit(1, 1)).hasMessageContaining("has gone on without this task");
        assertHolds("ab", "c");
    }

    @Test
    void aNewDriverTakesOverAlthoughItsViewsAreLower() throws IOException {
        step(folder, 9, "a", "b", "c");
        folder.commit(9, 1);
        PartFolder later = PartFolder.claim(files.path(local), "job", "second");
        step(later, 1, "ab", "c");

        assertThatThrownBy(() -> folder.commit(9, 1)).hasMessageContaining("taken by another job");
        later.commit(1, 1);
        assertHolds("ab", "c");
    }

    private static void step(PartFolder folder, int view, String... parts) throws IOException {
        List<Draft> drafts = new ArrayList<>();
        for (String part : parts) {
            drafts.add(folder.write(view, 0, 1, drafts.size(), out -> {
                out.write(part.getBytes(StandardCharsets.UTF_8));
                out.close();
            }));
        }
        folder.record(view, 1, new Manifest(drafts, true));
    }

    private void assertHolds(String... parts) throws IOException {
        List<String> found = new ArrayList<>();
        for (String file : DataFiles.list(List.of(local.toString()))) {
            found.add(Files.readString(Path.of(file)));
        }
        assertThat(found).containsExactly(parts);
        assertThat(local.resolve("_SUCCESS")).isEmptyFile();
    }
}
