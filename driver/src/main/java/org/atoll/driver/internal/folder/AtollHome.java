package org.atoll.driver.internal.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The folder of a user's defaults and jobs, which is for that user alone. */
public record AtollHome(Path path) {
    private static final Logger LOG = Logger.getLogger(AtollHome.class.getName());
    private static final String NAME = ".atoll";

    /** Returns {@code $ATOLL_HOME}, or else {@code ~/.atoll}. */
    public static AtollHome current() {
        String home = System.getenv("ATOLL_HOME");
        return new AtollHome(
                home == null || home.isEmpty()
                        ? Path.of(System.getProperty("user.home"), NAME)
                        : Path.of(home).toAbsolutePath());
    }

    /** Returns the folder that has each job's own, or a link to it. */
    public Path jobs() {
        return path.resolve("jobs");
    }

    public Path defaults() {
        return path.resolve("defaults.properties");
    }

    /** Returns the folder of the leases by which jobs keep one another from writing to the same output. */
    public Path outputLeases() {
        return path.resolve("output-leases");
    }

    /** Makes what is missing of it. Without a home, a job with a folder elsewhere still runs. */
    public void prepare() {
        try {
            OwnerOnly.createFolder(path);
            OwnerOnly.createFolder(jobs());
            OwnerOnly.createFolder(outputLeases());
        } catch (IOException e) {
            LOG.log(Level.FINE, "Could not make " + jobs(), e);
        }
        restrict();
    }

    /**
     * Closes a home that is open to others. {@code $ATOLL_HOME} may name a folder with other uses, such as {@code
     * /tmp}, and then only its jobs are closed.
     */
    public void restrict() {
        try {
            if (Files.isDirectory(jobs())) {
                OwnerOnly.restrict(jobs());
            }
            if (Files.isDirectory(path) && (path.endsWith(NAME) || (Files.exists(jobs()) && holdsNothingElse()))) {
                OwnerOnly.restrict(path);
            }
        } catch (IOException e) {
            // It is another user's, or read-only. Each new job's own folder is closed all the same.
            LOG.log(Level.FINE, "Could not close " + path + " to others", e);
        }
    }

    private boolean holdsNothingElse() throws IOException {
        try (Stream<Path> entries = Files.list(path)) {
            // The last is that of earlier releases.
            return entries.allMatch(Set.of(jobs(), defaults(), outputLeases(), path.resolve("outputs.lock"))::contains);
        }
    }
}
