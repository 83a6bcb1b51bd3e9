package org.atoll.trainer.harness;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a test needs from outside the source tree. When it is missing, the test is skipped and says why. */
public final class Needs {
    private Needs() {}

    /** Returns a file in the folder that {@code ATOLL_DATA} names. */
    public static Path data(String name) {
        String folder = System.getenv("ATOLL_DATA");
        assumeTrue(folder != null, "Set ATOLL_DATA to the folder that holds " + name);
        Path file = Path.of(folder, name).toAbsolutePath();
        assumeTrue(Files.exists(file), "ATOLL_DATA holds no " + name);
        return file;
    }

    /** Returns the home of a JDK that is installed beside the one that runs the tests. */
    public static Path jdk(int release) throws IOException {
        Path jdks = Path.of(System.getProperty("java.home")).getParent();
        try (Stream<Path> homes = Files.list(jdks)) {
            for (Path home : homes.sorted().toList()) {
                Path facts = home.resolve("release");
                if (Files.exists(facts) && Files.readString(facts).contains("JAVA_VERSION=\"" + release)) {
                    return home;
                }
            }
        }
        return abort("There is no JDK " + release + " in " + jdks);
    }

    /** Returns a program on the {@code PATH}. */
    public static Path program(String name, String debianPackage) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort(name + " is not on the PATH; install Debian's " + debianPackage));
    }
}
