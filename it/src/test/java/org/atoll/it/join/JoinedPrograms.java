package org.atoll.it.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.join.programs.Descent;

/** Programs that call {@code Atoll.join()}, with the core's jar and nothing else on their class path. */
public final class JoinedPrograms {
    private JoinedPrograms() {}

    public static Path coreJar() {
        return Atoll.root().resolve("core/target/atoll-core-" + Atoll.version() + ".jar");
    }

    /** Compiles the manual's {@code Mean} into the working directory, and sets the variables that all members share. */
    public static void prepare(Atoll atoll, String coordinator) throws IOException {
        String page = Files.readString(Atoll.root().resolve("docs/join.md"));
        Path source = Files.writeString(atoll.folder().resolve("Mean.java"), page.split("```(java)?\n", 3)[1]);
        int status = java.util.spi.ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-cp", coreJar().toString(), source.toString());
        assertThat(status).as("the exit status of javac").isZero();
        Path secret = Files.writeString(atoll.folder().resolve("secret"), "made up\n");
        Path programs = Jars.ofPackage(Descent.class, atoll.folder().resolve("programs.jar"));
        atoll.environment("CLASSPATH", coreJar() + ":" + programs + ":.")
                .environment("ATOLL_SECRET_FILE", secret.toString())
                .environment("ATOLL_COORDINATOR", coordinator);
    }

    public static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }
}
