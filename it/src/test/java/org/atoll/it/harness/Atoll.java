package org.atoll.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.atoll.driver.internal.runtime.local.ClassArchive;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Starts the built jar as a user would. Declare {@code @RegisterExtension final Atoll atoll = new Atoll();}: after each
 * test every process is ended, and the test's folder is deleted, unless the test failed.
 */
public final class Atoll implements BeforeEachCallback, AfterEachCallback, AutoCloseable {
    private final List<Run> runs = new CopyOnWriteArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private List<String> launcher = javaWithArchive();
    private Path folder;

    public static Path jar() {
        return Path.of(Objects.requireNonNull(System.getProperty("atoll.jar"), "mvn verify sets atoll.jar"));
    }

    public static String version() {
        try (JarFile jar = new JarFile(jar().toFile())) {
            return jar.getManifest().getMainAttributes().getValue("Implementation-Version");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the root of the source tree. */
    public static Path root() {
        return jar().getParent().getParent().getParent();
    }

    public static List<String> java(Path javaHome, Path jar) {
        return List.of(javaHome.resolve("bin/java").toString(), "-jar", jar.toString());
    }

    /** As the script does, gives the client the class archive, if the build has made it. */
    private static List<String> javaWithArchive() {
        List<String> words = new ArrayList<>(java(Path.of(System.getProperty("java.home")), jar()));
        try {
            words.addAll(1, List.of("-Xlog:disable", "-Xlog:all=warning,cds*=off:stderr"));
            ClassArchive.of(jar(), Path.of(words.get(0))).hold(false).ifPresent(archive -> {
                words.set(words.size() - 1, archive.jar().toString());
                words.addAll(1, archive.options());
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return words;
    }

    /** Returns a scratch folder, which is also the working directory of every command. */
    public synchronized Path folder() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory("atoll-test-");
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sets a variable for the commands that start from now on. */
    public Atoll environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Sets the words that stand before the arguments, in place of {@code java -jar atoll.jar}. */
    public Atoll launcher(List<String> words) {
        launcher = List.copyOf(words);
        return this;
    }

    /** Has another program run the jar, as {@code env} or {@code salloc} would. */
    public Atoll through(Object... words) {
        return launcher(Stream.concat(Stream.of(words).map(Object::toString), javaWithArchive().stream())
                .toList());
    }

    /** Starts a command that starts a job, with a {@code --job-dir} of its own. Arguments are made text. */
    public Run startJob(String command, Object... arguments) {
        Path files = newRunFolder();
        List<Object> words = new ArrayList<>(List.of(command, "--job-dir", files.resolve(Run.JOB_FOLDER)));
        words.addAll(List.of(arguments));
        return start(files, launcher, words);
    }

    /** Runs a command that starts a job to its end, whatever its exit status. */
    public Run job(String command, Object... arguments) {
        return startJob(command, arguments).await();
    }

    /** Starts the jar with exactly these arguments. */
    public Run start(Object... arguments) {
        return start(newRunFolder(), launcher, List.of(arguments));
    }

    /** Runs the jar with exactly these arguments to its end, whatever its exit status. */
    public Run run(Object... arguments) {
        return start(arguments).await();
    }

    /** Starts another program, under the same capture and cleaning. */
    public Run startProgram(Object... words) {
        return start(newRunFolder(), List.of(), List.of(words));
    }

    private Run start(Path files, List<String> first, List<Object> rest) {
        ProcessBuilder process = new ProcessBuilder(Stream.concat(first.stream(), rest.stream())
                        .map(Object::toString)
                        .toList())
                .directory(folder().toFile());
        process.environment().put("ATOLL_HOME", folder().resolve("home").toString());
        process.environment().put("ATOLL_MAKE_ARCHIVE", "false");
        process.environment().putAll(environment);
        Run run = new Run(process, files);
        runs.add(run);
        return run;
    }

    private Path newRunFolder() {
        try {
            return Files.createTempDirectory(folder(), "run" + runs.size() + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        folder();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        if (context.getExecutionException().isPresent() && !runs.isEmpty()) {
            runs.forEach(Run::close);
            runs.clear();
            System.err.println("The files of " + context.getDisplayName() + " are kept in " + folder);
            folder = null;
        } else {
            close();
        }
    }

    /** For use outside a test's life, as in {@code @BeforeAll}. */
    @Override
    public void close() throws IOException {
        runs.forEach(Run::close);
        runs.clear();
        try (Stream<Path> paths = Files.walk(folder())) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        }
        folder = null;
    }
}
