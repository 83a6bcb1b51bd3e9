package org.atoll.it.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;

/** Builds {@code libraries/Libraries.java} as a user would, with an old Jackson and a new commons-cli. */
public final class OwnLibraries {
    /** What each task logs, in the format that only the program's {@code logback.xml} gives. */
    public static final String LOGBACK_LINE = "own format: 100 rows";

    /** SLF4J 2's API is left to {@code atoll.jar}. */
    public static final List<String> LOGBACK = List.of("logback-classic", "logback-core");

    private static final List<String> LIBRARIES =
            List.of("jackson-databind", "jackson-core", "jackson-annotations", "commons-cli");

    private final Path jar;
    private final Path input;

    public OwnLibraries(Path folder) throws IOException {
        Path source = folder.resolve("Libraries.java");
        try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream("/libraries/Libraries.java"))) {
            Files.copy(in, source);
        }
        Path classes = folder.resolve("classes");
        String classPath = Stream.concat(LIBRARIES.stream().map(OwnLibraries::library), Stream.of(Atoll.jar()))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        run("javac", "-proc:none", "-cp", classPath, "-d", classes.toString(), source.toString());
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.writeString(services.resolve("demo.Libraries$Plugin"), "demo.Libraries$Provided\n");
        Files.writeString(classes.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>own format: %msg%n</pattern></encoder>
                  </appender>
                  <root level="info"><appender-ref ref="out"/></root>
                </configuration>
                """);
        jar = folder.resolve("libraries.jar");
        run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
        input = Files.writeString(folder.resolve("rows.txt"), "row\n".repeat(100));
    }

    /** Returns the arguments of {@code atoll run}, with the named jars for logging. */
    public Object[] arguments(List<String> logging, Object... more) {
        List<Object> words = new ArrayList<>(List.of("--jar", jar));
        Stream.concat(LIBRARIES.stream(), logging.stream()).forEach(name -> words.add(library(name)));
        words.addAll(List.of(
                "--task=demo.Libraries",
                "--groups=demo.Libraries$Groups",
                "--input-format=demo.Libraries$Lines",
                "--input=" + input,
                "--max-attempts=1"));
        words.addAll(List.of(more));
        return words.toArray();
    }

    /** The build copies them there, since they cannot share the tests' class path with Atoll's. */
    private static Path library(String name) {
        return Atoll.root().resolve("it/target/user-libraries").resolve(name + ".jar");
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .as("the exit status of " + tool)
                .isZero();
    }
}
