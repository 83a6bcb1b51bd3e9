package org.atoll.driver.internal.runtime.local;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.driver.internal.lease.Lease;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.plan.UserClasses;

/**
 * The class-data-sharing archive of one build of a jar and one JDK. A small job is five JVMs that each spend most of
 * their time loading the same classes; mapping them from an archive instead halves it. A job without one is only
 * slower.
 *
 * <p>It is kept beside the jar if the jar's owner can write there, and otherwise in the user's cache. A JVM runs what
 * an archive holds, so one that anybody else could have written is not used.
 *
 * <p>An archive fits one file, and a job must not run from a jar that a build may overwrite. So it is made for a copy
 * of the jar, which lies beside it and never changes.
 */
public final class ClassArchive {
    static final String SUFFIX = ".jsa";
    static final String COPY_SUFFIX = ".jar";

    private static final String FOLDER = "atoll-classes";
    private static final String LEASES = "leases";

    /** The name of the only jar whose copy the {@code atoll} script runs. */
    private static final String SCRIPTS_JAR = "atoll.jar";

    /** Each has a shared lock until this process ends. To close any channel of the file would release it. */
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    private static final Logger LOG = Logger.getLogger(ClassArchive.class.getName());

    /** What this process runs from: the jar, or its copy. */
    final Path source;

    final Path java;
    final FileTime jarTime;

    private final Path jar;
    private final Path cache;
    private final String version;

    /** Where an archive may be. Those of other builds of the same jar and JDK have the same prefix. */
    record Place(Path folder, String prefix, String version) {
        Path file(String suffix) {
            return folder.resolve(prefix + version + suffix);
        }
    }

    /**
     * An archive that no maker deletes while this process lives: the JVM options that use it, and the jar that it fits.
     */
    public record Held(List<String> options, Path jar) {}

    ClassArchive(Path source, Path java, Path cache) throws IOException {
        this.source = source;
        jar = source.resolveSibling("").endsWith(FOLDER)
                ? source.resolveSibling("../" + SCRIPTS_JAR).normalize()
                : source;
        this.java = java.toRealPath();
        this.cache = cache;
        jarTime = Files.getLastModifiedTime(source);
        Path jdkClasses = this.java.resolveSibling("../lib/modules");
        version = hash(jar + " " + jarTime.toMillis() + " " + Files.size(source) + " "
                + jdkClasses.toFile().lastModified() + " " + jdkClasses.toFile().length());
    }

    /** Makes the archive of this jar and this JDK now, as a build or an installer may. Takes no arguments. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        new ArchiveMaker(of(UserClasses.ownClassPath().get(0), DriverProcess.java(null))).make(() -> {});
    }

    /** Returns the archive of a jar and of the JDK with this launcher, whether or not it has been made. */
    public static ClassArchive of(Path jar, Path java) throws IOException {
        Path chosen = Path.of(Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), ""));
        Path cache = chosen.isAbsolute() ? chosen : Path.of(System.getProperty("user.home"), ".cache");
        return new ClassArchive(jar, java, cache.toAbsolutePath().resolve("atoll"));
    }

    /**
     * Returns the archive for a job, if it has been made.
     *
     * @param fromCache whether one in the user's cache will do, which other hosts may not have
     */
    public Optional<Held> hold(boolean fromCache) {
        return find().filter(file -> (fromCache || !file.startsWith(cache)) && lock(file))
                .map(file -> new Held(
                        List.of(
                                "-XX:SharedArchiveFile=" + file,
                                // At a random address, each JVM would have to copy and patch every page.
                                "-XX:+UnlockDiagnosticVMOptions",
                                "-XX:ArchiveRelocationMode=0"),
                        copyOf(file)));
    }

    /**
     * Returns the archive to make if this one is missing. The script runs any copy that has the jar's time, though a
     * moved folder or an updated JDK makes it obsolete, and a maker deletes what is obsolete.
     */
    ClassArchive ofOriginal() throws IOException {
        return source.equals(jar) ? this : new ClassArchive(jar, java, cache);
    }

    /** Returns the file that has the same name but for its suffix. */
    static Path sibling(Path file, String suffix) {
        String name = file.getFileName().toString();
        return file.resolveSibling(name.substring(0, name.lastIndexOf('.')) + suffix);
    }

    private static Path copyOf(Path archive) {
        return sibling(archive, COPY_SUFFIX);
    }

    /** Deletes an archive and its jar, unless a job holds them: it would have no jar for its next evaluator. */
    static synchronized void deleteUnlessHeld(Path archive) {
        if (HELD.containsKey(archive)) {
            return;
        }
        // Those of earlier releases are read-only, and have no jar.
        if (!Files.isWritable(archive)) {
            LocalFiles.delete(archive);
            return;
        }
        try (FileChannel file = FileChannel.open(archive, StandardOpenOption.WRITE);
                FileLock lock = file.tryLock()) {
            if (lock != null && !isLeased(archive)) {
                Files.delete(archive);
                Files.deleteIfExists(copyOf(archive));
            }
        } catch (IOException e) {
            LOG.log(Level.FINE, "Could not delete " + archive, e);
        }
    }

    private static synchronized boolean lock(Path archive) {
        try {
            if (!HELD.containsKey(archive)) {
                FileChannel file = FileChannel.open(archive);
                try {
                    if (file.tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null) {
                        HELD.put(archive, file);
                        lease(archive);
                    }
                } finally {
                    if (!HELD.containsKey(archive)) {
                        file.close();
                    }
                }
            }
        } catch (IOException e) {
            LOG.log(Level.FINE, "Could not lock " + archive, e);
        }
        return HELD.containsKey(archive) && Files.exists(copyOf(archive));
    }

    /** Tells the makers on other hosts, which may not see this one's locks. Only the archive's owner can. */
    private static void lease(Path archive) {
        try {
            Path folder = archive.resolveSibling(LEASES);
            if (folder.toFile().mkdir() || Files.isWritable(folder)) {
                Path file = folder.resolve(leasePrefix(archive)
                        + Long.toHexString(ThreadLocalRandom.current().nextLong()));
                Lease.take(file, new Lease.Terms("", false, silent -> false));
                file.toFile().deleteOnExit();
            }
        } catch (IOException | Lease.HeldException e) {
            LOG.log(Level.FINE, "Could not take a lease on " + archive, e);
        }
    }

    /** Also deletes the leases of processes that have died. */
    private static boolean isLeased(Path archive) throws IOException {
        Path folder = archive.resolveSibling(LEASES);
        if (!Files.isDirectory(folder)) {
            return false;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, leasePrefix(archive) + "*")) {
            for (Path file : files) {
                if (Lease.look(file).state() != Presence.State.GONE) {
                    return true;
                }
                Files.deleteIfExists(file);
            }
        }
        return false;
    }

    static String leasePrefix(Path archive) {
        return hash(archive.getFileName().toString()) + ".";
    }

    Optional<Path> find() {
        try {
            Path beside = besideJar().file(SUFFIX);
            if (isSound(beside, owner(source))) {
                return Optional.of(beside);
            }
            Path cached = inCache().file(SUFFIX);
            if (isSound(cached, user())) {
                return Optional.of(cached);
            }
        } catch (IOException e) {
            LOG.log(Level.FINE, "The class archive has just been deleted", e);
        }
        return Optional.empty();
    }

    /** Returns the place for a new archive, with its folder made. */
    Place createPlace() throws IOException {
        if (owner(source) == user() && createFolder(besideJar().folder)) {
            return besideJar();
        }
        if (createFolder(cache)) {
            return inCache();
        }
        throw new IOException("Neither " + besideJar().folder + " nor " + cache + " can be written by this user alone");
    }

    /** The {@code atoll} script looks for the same prefix: the launcher's real path, with dashes for slashes. */
    private Place besideJar() {
        String prefix = jar.getFileName() + java.toString().replace('/', '-') + ".";
        return new Place(jar.resolveSibling(FOLDER), prefix, version);
    }

    private Place inCache() {
        return new Place(cache, hash(jar + " " + java) + ".", version);
    }

    private static boolean createFolder(Path folder) {
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
            return Files.isWritable(folder) && isPrivate(folder, user());
        } catch (IOException e) {
            LOG.log(Level.FINE, "Cannot keep a class archive in " + folder, e);
            return false;
        }
    }

    private static boolean isSound(Path archive, long user) throws IOException {
        return Files.exists(archive)
                && isPrivate(archive, user)
                && isPrivate(copyOf(archive), user)
                && isPrivate(archive.resolveSibling(""), user);
    }

    /** Tells whether this user alone can write to a file or folder. A link has every permission, and so fails. */
    private static boolean isPrivate(Path path, long user) throws IOException {
        Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(path, LinkOption.NOFOLLOW_LINKS);
        return owner(path) == user
                && !permissions.contains(PosixFilePermission.GROUP_WRITE)
                && !permissions.contains(PosixFilePermission.OTHERS_WRITE);
    }

    private static long owner(Path path) throws IOException {
        return Integer.toUnsignedLong((Integer) Files.getAttribute(path, "unix:uid"));
    }

    private static long user() {
        return new UnixSystem().getUid();
    }

    private static String hash(String text) {
        return HexFormat.of().toHexDigits(text.hashCode());
    }
}
