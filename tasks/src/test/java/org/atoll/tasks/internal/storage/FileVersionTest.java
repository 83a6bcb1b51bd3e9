package org.atoll.tasks.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileVersionTest {
    @Test
    void aCopyOnAnotherMachineNeedsTheSameSizeAndDate(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("rows"), "1 1:1\n");
        Files.setLastModifiedTime(file, FileTime.fromMillis(7_250));
        String here = FileVersion.of(file.toString());
        String elsewhere = here + "-another-machine";

        Files.setLastModifiedTime(file, FileTime.fromMillis(7_000));
        assertThat(FileVersion.matches(here, FileVersion.of(file.toString()))).isFalse();
        assertThat(FileVersion.matches(elsewhere, FileVersion.of(file.toString())))
                .isTrue();

        Files.writeString(file, "1 1:2\n");
        assertThat(FileVersion.matches(elsewhere, FileVersion.of(file.toString())))
                .isFalse();

        Files.setLastModifiedTime(Files.writeString(file, "1 1:10\n"), FileTime.fromMillis(7_250));
        assertThat(FileVersion.matches(elsewhere, FileVersion.of(file.toString())))
                .isFalse();

        Files.delete(file);
        assertThat(FileVersion.matches(elsewhere, FileVersion.of(file.toString())))
                .isFalse();
    }
}
