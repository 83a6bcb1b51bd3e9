package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFilesTest {
    @TempDir
    Path folder;

    @Test
    void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");

        assertThatThrownBy(() -> DataFiles.replace(file.toString(), out -> {
                    out.write(new byte[1 << 20]);
                    throw new IOException("disk full");
                }))
                .hasMessage("disk full");
        DataFiles.checkWritable(file.toString());

        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("model");
    }

    @Test
    void aLinkStaysALink() throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");
        Path link = Files.createSymbolicLink(folder.resolve("latest"), file);

        DataFiles.replace("file:" + link, out -> out.write('x'));

        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("x");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("model", "latest");
    }

    @Test
    void pathsThatCannotOrMustNotBeWrittenAreRefused() throws IOException {
        String input = Files.writeString(folder.resolve("input"), "rows").toString();

        assertThatThrownBy(() -> DataFiles.checkWritable(folder.toString())).hasMessageContaining("it is a folder");
        assertThatThrownBy(() -> DataFiles.checkWritable(folder + "/no/model")).hasMessageContaining("no folder");
        assertThatThrownBy(() -> DataFiles.checkWritable(input + "/model")).hasMessageContaining("no folder");
        assertThatThrownBy(() -> DataFiles.checkWritable(folder + "/./input", input))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("is an input");
    }
}
