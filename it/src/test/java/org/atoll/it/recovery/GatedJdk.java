package org.atoll.it.recovery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A JDK for {@code --java-home} that holds back a task's new evaluators until told, as a full queue does. */
public record GatedJdk(Path home) {
    public static GatedJdk in(Path folder) throws IOException {
        Path home = folder.resolve("gated-jdk");
        Path java = Files.createDirectories(home.resolve("bin")).resolve("java");
        Files.writeString(java, """
                #!/bin/sh
                for gate in '%s'/*Task*; do
                  while [ -e "$gate" ] && grep -qs "${gate##*/}[^0-9]" reef/local/evaluator.conf; do sleep 0.05; done
                done
                exec '%s/bin/java' "$@"
                """.formatted(home, System.getProperty("java.home")));
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        return new GatedJdk(home);
    }

    public void hold(String task) throws IOException {
        Files.createFile(home.resolve(task));
    }

    public void admit(String task) throws IOException {
        Files.delete(home.resolve(task));
    }
}
