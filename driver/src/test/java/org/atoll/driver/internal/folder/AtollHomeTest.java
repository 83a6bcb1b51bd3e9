package org.atoll.driver.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtollHomeTest {
    @TempDir
    Path folder;

    @Test
    void aNewHomeIsItsOwnersAlone() throws IOException {
        AtollHome home = new AtollHome(folder.resolve("deep/home"));
        home.restrict();
        assertThat(home.path()).doesNotExist();

        home.prepare();

        assertThat(mode(home.path())).isEqualTo(mode(home.jobs())).isEqualTo("rwx------");
    }

    @ParameterizedTest
    @CsvSource({".atoll, notes, rwx------", "home, defaults.properties, rwx------", "scratch, notes, rwxr-xr-x"})
    void anOpenHomeIsClosedUnlessItHasOtherUses(String name, String file, String expected) throws IOException {
        AtollHome home = new AtollHome(folder.resolve(name));
        Files.createDirectories(home.jobs());
        Files.createFile(home.path().resolve(file));
        Files.setPosixFilePermissions(home.path(), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(home.jobs(), PosixFilePermissions.fromString("rwxr-xr-x"));

        home.restrict();

        assertThat(mode(home.path())).isEqualTo(expected);
        assertThat(mode(home.jobs())).isEqualTo("rwx------");
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
