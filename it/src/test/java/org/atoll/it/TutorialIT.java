package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent;
import org.atoll.examples.kmeans.KMeans;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Follows docs/tutorial.md word for word, in a copy of the source that has never been built. */
class TutorialIT {
    /** A fenced block, with its language, and before it the name of the file that it is, if it is one. */
    private static final Pattern BLOCK = Pattern.compile("(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```", Pattern.DOTALL);

    private static final String EXAMPLE = "examples/src/main/java/org/atoll/examples/kmeans/KMeans.java";

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void theTutorialAndTheReadmeShowTheExample() throws IOException {
        String example = Files.readString(Atoll.root().resolve(EXAMPLE));

        assertThat(firstJavaBlock("docs/tutorial.md"))
                .isEqualTo(example.replace(KMeans.class.getPackageName(), "demo"));
        assertThat(example.lines().map(String::strip))
                .containsSubsequence(
                        firstJavaBlock("README.md").lines().map(String::strip).toList());
    }

    @Test
    void leadsFromTheSourceToAJobThatSurvivesAKill() throws IOException {
        StringBuilder script = new StringBuilder("cd atoll\n");
        StringBuilder promised = new StringBuilder();
        String tutorial = Files.readString(Atoll.root().resolve("docs/tutorial.md"));
        for (MatchResult block : BLOCK.matcher(tutorial).results().toList()) {
            switch (block.group(2)) {
                case "sh" -> script.append(block.group(3));
                case "text" -> promised.append(block.group(3));
                default -> script.append("cat >" + block.group(1) + " <<'END'\n" + block.group(3) + "END\n");
            }
        }
        copySource(atoll.folder().resolve("atoll"));
        atoll.environment("MAVEN_OPTS", "-Dmaven.repo.local=" + scratchRepository());

        Run run = atoll.startProgram("sh", "-ec", script).within(Duration.ofMinutes(8));

        assertThat(promised).isNotEmpty();
        assertThat(run.succeeds().out()).endsWith(promised);
        assertThat(atoll.folder().resolve("kmeans/target/surefire-reports/demo.KMeansTest.txt"))
                .content()
                .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(atoll.folder().resolve("kmeans/target/surefire-reports/TEST-demo.KMeansTest.xml"))
                .content()
                .as("a user's class path has the current logging API, and no provider is forced on it")
                .contains("slf4j-api-2.")
                .doesNotContain("slf4j-api-1.", "slf4j-jdk14");
        aKillChangesNoBit();
    }

    /** Points with no clusters among them take hundreds of rounds, which leaves time for the kill. */
    private void aKillChangesNoBit() throws IOException {
        Random random = new Random(1);
        List<String> points = Stream.generate(() -> random.nextDouble() + " " + random.nextDouble())
                .limit(40_000)
                .toList();
        Files.write(atoll.folder().resolve("points.txt"), points);
        Files.write(
                atoll.folder().resolve("sorted.txt"), points.stream().sorted().toList());

        Run alone =
                atoll.job("run", "--task=" + KMeans.class.getName(), "--workers=1", "--input=sorted.txt", "--set=k=30");
        Run killed = atoll.startJob(
                "run",
                "--jar=kmeans/target/kmeans-1.jar",
                "--task=demo.KMeans",
                "--workers=3",
                "--input=points.txt",
                "--set=k=30");
        killed.awaitEvent(JobEvent.Iteration.class, event -> event.iteration() >= 3);
        killed.signalTask("SlaveTask-0", "KILL");

        assertThat(killed.succeeds().out())
                .startsWith("[0.")
                .isEqualTo(alone.succeeds().out());
        long died = killed.events(JobEvent.TaskFailed.class).get(0).time();
        assertThat(killed.events(JobEvent.Iteration.class)).anyMatch(event -> event.time() > died);
    }

    private static String firstJavaBlock(String page) throws IOException {
        return BLOCK.matcher(Files.readString(Atoll.root().resolve(page)))
                .results()
                .filter(block -> block.group(2).equals("java"))
                .findFirst()
                .orElseThrow()
                .group(3);
    }

    private static void copySource(Path copy) throws IOException {
        Path root = Atoll.root();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
                if (Set.of(".git", "target", "test")
                                .contains(folder.getFileName().toString())
                        && !folder.equals(root)) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                Files.createDirectories(copy.resolve(root.relativize(folder)));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.copy(file, copy.resolve(root.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Links to every group of the build's own repository but Atoll's, so that installing leaves no trace there. */
    private Path scratchRepository() throws IOException {
        Path real = Path.of(System.getProperty("atoll.repository"));
        Path scratch = atoll.folder().resolve("repository");
        linkAllBut("org", real, scratch);
        linkAllBut("atoll", real.resolve("org"), scratch.resolve("org"));
        return scratch;
    }

    private static void linkAllBut(String name, Path folder, Path links) throws IOException {
        Files.createDirectory(links);
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.filter(entry -> !entry.endsWith(name)).toList()) {
                Files.createSymbolicLink(links.resolve(entry.getFileName()), entry);
            }
        }
    }
}
