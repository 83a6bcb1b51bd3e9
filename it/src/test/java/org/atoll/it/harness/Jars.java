package org.atoll.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Jars to give to {@code atoll run}. */
public final class Jars {
    private Jars() {}

    /** Returns the jar, or the folder of classes, that a class was loaded from. */
    public static Path holding(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Packs the test classes of one package, as a user's build would. */
    public static Path ofPackage(Class<?> member, Path jar) {
        String classes = member.getPackageName().replace('.', '/');
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        jar.toString(),
                        "-C",
                        holding(member).toString(),
                        classes);
        assertThat(status).as("the exit status of jar").isZero();
        return jar;
    }
}
