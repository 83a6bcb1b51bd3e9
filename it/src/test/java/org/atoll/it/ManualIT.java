package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the manual shows is promised, so its programs run, its classes exist and its links lead somewhere. */
class ManualIT {
    private static final Path RELEASED = Atoll.root().resolve("it/src/test/resources/release-1f588c8-programs");
    private static final Path WALK_THROUGH = Atoll.root().resolve("docs/master-and-slaves.md");

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void theClassicBgdReachesItsOptimumWithTheManualsCommands() throws IOException {
        Files.write(atoll.folder().resolve("bgd.conf"), blocks(WALK_THROUGH, "properties"));
        String script = "atoll() { java -jar \"$0\" \"$@\"; }\n" + String.join("", blocks(WALK_THROUGH, "sh"));

        assertThat(atoll.startProgram("sh", "-ec", script, Atoll.jar())
                        .succeeds()
                        .out())
                .matches("\\[1\\.098612288668\\d*, -1\\.386294361119\\d*]\n");
    }

    @Test
    void theWalkThroughQuotesTheExample() throws IOException {
        StringBuilder source = new StringBuilder();
        for (Path file : files("examples/src/main/java/org/atoll/examples/bgd", ".java")) {
            source.append(Files.readString(file));
        }
        assertThat(blocks(WALK_THROUGH, "java"))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block));
    }

    @Test
    void theProgramsOfTheReleasesManualCompileAndRun() throws IOException {
        Path classes = Files.createDirectory(atoll.folder().resolve("classes"));
        run("javac", "-cp", Atoll.jar(), "-d", classes, RELEASED.resolve("KMeans.java"), RELEASED.resolve("Mean.java"));
        run("jar", "--create", "--file", atoll.folder().resolve("released.jar"), "-C", classes, ".");
        Files.writeString(atoll.folder().resolve("points"), "0 0\n8 8\n2 2\n9 9\n");

        assertThat(atoll.job("run", "--jar=released.jar", "--task=demo.KMeans", "--input=points")
                        .succeeds()
                        .out())
                .isEqualTo("[8.5, 8.5, 1.0, 1.0]\n");
    }

    @Test
    void everyClassThatAPageNamesIsInTheJar() throws IOException {
        List<String> names = new ArrayList<>();
        for (Path page : pages()) {
            names.addAll(matches("(org\\.atoll(?:\\.[a-z]+)*\\.[A-Z]\\w+)", page));
        }
        // Those for Spark are in a jar of their own, against which SparkIT compiles their page.
        names.removeIf(name -> name.startsWith("org.atoll.spark."));
        try (JarFile jar = new JarFile(Atoll.jar().toFile())) {
            assertThat(names)
                    .contains("org.atoll.examples.model.Model")
                    .allMatch(name -> jar.getEntry(name.replace('.', '/') + ".class") != null);
        }
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (String link : matches("]\\((?!https?:)([\\w./#-]+)\\)", page)) {
                String[] parts = link.split("#", -1);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length > 1 && !anchors(target).contains(parts[1]))) {
                    broken.add(page.getFileName() + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    private static List<String> anchors(Path page) throws IOException {
        return matches("(?m)^#+ (.*)", page).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        return Stream.concat(files(".", ".md").stream(), files("docs", ".md").stream())
                .toList();
    }

    private static List<Path> files(String folder, String suffix) throws IOException {
        try (Stream<Path> all = Files.list(Atoll.root().resolve(folder))) {
            return all.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    private static List<String> blocks(Path page, String language) throws IOException {
        return matches("(?s)```" + language + "\n(.*?)```", page);
    }

    private static List<String> matches(String pattern, Path page) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(page))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static void run(String tool, Object... arguments) {
        String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
                .as("the exit status of " + tool)
                .isZero();
    }
}
