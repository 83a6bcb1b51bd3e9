package org.atoll.driver.internal.runtime.local;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.atoll.driver.internal.plan.GivenFiles;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.tasks.internal.storage.Store;

/**
 * A job's own copies of its class path and its {@link GivenFiles}, among its temporary files. A link would not do,
 * since builds and {@code cp} write into the file that is there.
 */
public final class LocalCopies {
    private static final Logger LOG = Logger.getLogger(LocalCopies.class.getName());

    /** A folder on a class path may be {@code .}, and hold the job's data. Files above this size are linked. */
    private static final long MAX_RESOURCE_BYTES = 16 << 20;

    private final Path work;
    private final Set<Path> copied = new HashSet<>();

    /** Takes the folder of the job's temporary files. */
    public LocalCopies(Path work) throws IOException {
        this.work = Files.createDirectories(work).toRealPath();
    }

    /** Copies the files that parameters name, and returns the plan in which they name the copies. */
    public JobPlan inputFiles(GivenFiles given, JobPlan plan) throws IOException {
        return given.copyInputFiles(plan, work.resolve("files").toString(), (from, to) -> {
            Files.createDirectories(Path.of(to).getParent());
            try (InputStream in = Store.of(from).open(from, 0)) {
                Files.copy(in, Path.of(to));
            }
        });
    }

    /**
     * Copies jars and folders of classes, with those that their manifests name, and returns the copies of the former.
     */
    public List<Path> classPath(List<Path> entries) throws IOException {
        List<Path> copies = new ArrayList<>();
        for (Path entry : entries) {
            copies.add(copy(entry.toRealPath()));
        }
        return copies;
    }

    /**
     * The same for the client's own class path, which is large. A jar that does not fit is returned itself, and {@link
     * LocalEvaluators} ends the job rather than start an evaluator from another build of it.
     */
    List<Path> ownClassPath(List<Path> entries) throws IOException {
        List<Path> usable = new ArrayList<>();
        for (Path entry : entries) {
            try {
                usable.add(copy(entry.toRealPath()));
            } catch (IOException e) {
                if (!Files.isRegularFile(entry)) {
                    throw e;
                }
                LOG.log(Level.INFO, "The job runs from " + entry + ", which could not be copied", e);
                Files.deleteIfExists(placeOf(entry.toRealPath()));
                usable.add(entry.toAbsolutePath());
            }
        }
        return usable;
    }

    /** The copy has the original's whole path, so that a manifest's relative paths lead to copies as well. */
    private Path placeOf(Path original) {
        return work.resolve("classes" + original);
    }

    private Path copy(Path entry) throws IOException {
        if (copied.add(entry)) {
            if (Files.isDirectory(entry)) {
                copyFolder(entry);
            } else {
                copyFile(entry, false);
                for (Path named : namedByManifest(entry)) {
                    copy(named);
                }
            }
        }
        return placeOf(entry);
    }

    private void copyFile(Path file, boolean asLink) throws IOException {
        Path place = placeOf(file);
        Files.createDirectories(place.getParent());
        if (!asLink && !Files.isRegularFile(place, LinkOption.NOFOLLOW_LINKS)) {
            Files.copy(file, place, StandardCopyOption.REPLACE_EXISTING);
        } else if (!Files.exists(place)) {
            Files.createSymbolicLink(place, file);
        }
    }

    private void copyFolder(Path root) throws IOException {
        Files.createDirectories(placeOf(root));
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
                boolean hidden =
                        !folder.equals(root) && folder.getFileName().toString().startsWith(".");
                return hidden || Files.isSameFile(folder, work)
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (attributes.isRegularFile() && Files.isReadable(file)) {
                    copyFile(file, attributes.size() > MAX_RESOURCE_BYTES);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
                LOG.log(Level.FINE, "No class loader could read " + file + " either", e);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Leaves out a folder that holds the jar, as {@code .} does: that may be all of a user's home. */
    private List<Path> namedByManifest(Path jar) {
        try (JarFile file = new JarFile(placeOf(jar).toFile(), false)) {
            return Optional.ofNullable(file.getManifest())
                    .map(manifest -> manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH))
                    .stream()
                    .flatMap(Pattern.compile("\\s+")::splitAsStream)
                    .flatMap(url -> relativeTo(jar, url).stream())
                    .filter(named -> Files.isReadable(named) && !jar.startsWith(named))
                    .toList();
        } catch (IOException e) {
            LOG.log(Level.FINE, "A JVM skips " + jar + ", which is no jar", e);
            return List.of();
        }
    }

    private static Optional<Path> relativeTo(Path jar, String url) {
        try {
            URI named = URI.create(url);
            return named.isAbsolute() || url.startsWith("/")
                    ? Optional.empty()
                    : Optional.of(jar.resolveSibling(named.getPath()).normalize());
        } catch (IllegalArgumentException e) {
            LOG.log(Level.FINE, "The manifest of " + jar + " has a malformed class path", e);
            return Optional.empty();
        }
    }
}
