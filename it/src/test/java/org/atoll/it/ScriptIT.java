package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** When the {@code atoll} script builds. Its Maven is a stub; {@link TutorialIT} has the real one. */
class ScriptIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    private Path tree;

    @BeforeEach
    void makeASourceTreeAndALinkToItsScript() throws IOException {
        tree = atoll.folder().resolve("source tree");
        for (String module :
                List.of("core", "parameters", "operators", "tasks", "driver", "trainer", "cli", "examples")) {
            Files.createDirectories(tree.resolve(module).resolve("src/main"));
            Files.createFile(tree.resolve(module).resolve("pom.xml"));
        }
        Files.createFile(tree.resolve("pom.xml"));
        Files.copy(Atoll.root().resolve("atoll"), tree.resolve("atoll"), StandardCopyOption.COPY_ATTRIBUTES);
        Path bin = Files.createDirectory(atoll.folder().resolve("bin"));
        Path maven = Files.writeString(bin.resolve("mvn"), """
                #!/bin/sh
                echo build >>builds
                echo half a jar >examples/target/atoll.jar
                if [ -e broken ]; then echo 'Task.java: cannot find symbol'; exit 1; fi
                echo noise; sleep 0.5
                cp "$BUILT_JAR" examples/target/atoll.jar
                """);
        assertThat(maven.toFile().setExecutable(true)).isTrue();
        Path link = Files.createSymbolicLink(bin.resolve("atoll"), Path.of("../source tree/atoll"));
        atoll.environment("PATH", bin + ":" + System.getenv("PATH"))
                .environment("JAVA_HOME", System.getProperty("java.home"))
                .environment("BUILT_JAR", Atoll.jar().toString())
                .launcher(List.of(link.toString()));
    }

    @Test
    void buildsOnceForAllCallersAndAgainAfterAChangeOrAFailure() throws IOException {
        Path builds = tree.resolve("builds");
        for (Run run : List.of(atoll.start("--version"), atoll.start("--version"), atoll.start("--version"))) {
            assertThat(run.succeeds().out()).matches("atoll \\d\\S+\n");
        }
        assertThat(atoll.run("--version").succeeds().err()).isEmpty();
        assertThat(Files.readAllLines(builds)).hasSize(1);

        Files.createFile(tree.resolve("broken"));
        Files.createFile(tree.resolve("tasks/src/main/Task.java"));
        assertThat(atoll.run("--version").exits(1).err()).contains("cannot find symbol", "build.log");

        Files.delete(tree.resolve("broken"));
        atoll.environment("LC_ALL", "C");
        assertThat(atoll.run("café au lait").exits(2).err()).contains("no command 'café au lait'");
        assertThat(Files.readAllLines(builds)).hasSize(3);
    }

    @Test
    void theFirstJobMakesAClassArchiveThatEveryJvmOfTheNextUses() throws IOException {
        // JDK 17 archives no class of a jar whose path has a space.
        Path plain = Files.move(tree, atoll.folder().resolve("tree"));
        atoll.launcher(List.of(plain.resolve("atoll").toString())).environment("ATOLL_MAKE_ARCHIVE", "true");
        assertThat(atoll.job("exec", "--workers", 1, "true").succeeds().err())
                .contains("Archiving", "ATOLL_MAKE_ARCHIVE=false")
                .doesNotContain("warning");

        Path logs = Files.createDirectory(atoll.folder().resolve("classes"));
        atoll.environment("_JAVA_OPTIONS", "-Xlog:class+load:file=" + logs.resolve("%p"));
        assertThat(atoll.job("exec", "--workers", 1, "true").succeeds().err()).doesNotContain("Archiving");

        assertThat(logs.toFile().listFiles())
                .hasSize(3)
                .allSatisfy(log -> assertThat(log).content().contains(".Json source: shared objects file"));
    }

    @Test
    void aRankGetsTheLocaleThatTheScriptWasGiven() {
        atoll.environment("LC_ALL", "C");

        Run run = atoll.job("exec", "--workers", 1, "--", "env").succeeds();

        assertThat(run.out().lines()).contains("[0] LC_ALL=C").noneMatch(line -> line.contains("ATOLL_ORIGINAL"));
    }
}
