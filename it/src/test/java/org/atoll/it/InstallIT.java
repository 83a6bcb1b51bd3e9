package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.atoll.it.harness.Atoll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code mvn package} leaves, away from the source tree and with no Maven on the path. */
class InstallIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void theArchiveTrainsAModelAndCompletesOptions() throws IOException {
        String release = "atoll-" + Atoll.version();
        Path archive = Atoll.jar().resolveSibling(release + ".tar.gz");
        assumeTrue(Files.exists(archive), "-Dquick makes no archive");
        atoll.startProgram("tar", "-xzf", archive).succeeds();
        Path home = atoll.folder().resolve(release);
        Path tools = Files.createDirectory(atoll.folder().resolve("tools"));
        for (String tool : List.of("dirname", "readlink", "tr", "find")) {
            Files.createSymbolicLink(tools.resolve(tool), Path.of("/usr/bin", tool));
        }
        Path link = Files.createSymbolicLink(tools.resolve("atoll"), home.resolve("bin/atoll"));
        atoll.launcher(
                List.of("env", "PATH=" + tools, "JAVA_HOME=" + System.getProperty("java.home"), link.toString()));

        assertThat(atoll.job("bgd", "--model", "model").succeeds().out()).contains("Converged");
        assertThat(atoll.folder().resolve("model")).isNotEmptyFile();

        String complete = "source $0; COMP_WORDS=(atoll bgd --lamb); COMP_CWORD=2;"
                + " COMP_LINE='atoll bgd --lamb'; _complete_atoll; echo $COMPREPLY";
        assertThat(atoll.startProgram("bash", "-c", complete, home.resolve("share/bash-completion/completions/atoll"))
                        .succeeds()
                        .out())
                .isEqualTo("--lambda\n");

        Files.move(home.resolve("lib/atoll.jar"), home.resolve("bin/atoll.jar"));
        assertThat(atoll.run("--version").succeeds().out()).contains(Atoll.version());
        Files.delete(home.resolve("bin/atoll.jar"));
        assertThat(atoll.run("--version").exits(1).err()).contains("no atoll.jar");
    }
}
