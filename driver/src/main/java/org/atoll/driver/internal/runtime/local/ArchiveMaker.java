package org.atoll.driver.internal.runtime.local;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Lease;
import org.atoll.driver.internal.plan.UserClasses;
import org.atoll.driver.internal.reef.Exit;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link ClassArchive} of the classes that some small jobs load. The jar names those jobs in {@link #COMMANDS},
 * a line each, and has their input in the same folder.
 *
 * <p>The holder of a folder's lock is its only maker, and an archive appears whole, by a rename. What a killed maker
 * leaves is deleted by the next.
 */
public final class ArchiveMaker {
    /** The variable that, set to {@code false}, keeps a command from making the archive. */
    private static final String SWITCH = "ATOLL_MAKE_ARCHIVE";

    private static final String TRAINING = "META-INF/atoll-training/";
    private static final String COMMANDS = "commands";
    private static final String SCRATCH = "scratch-";

    /** Marks an attempt that failed, so that not every command repeats it. */
    private static final String FAILED = ".failed";

    private static final Duration RETRY_INTERVAL = Duration.ofDays(1);
    private static final Duration STEP_LIMIT = Duration.ofMinutes(2);
    private static final long MIN_FREE_BYTES = 384 << 20;

    /** In one folder, for as many jars and JDKs. */
    static final int MAX_ARCHIVES = 8;

    private static final Logger LOG = Logger.getLogger(ArchiveMaker.class.getName());

    private final ClassArchive archive;

    ArchiveMaker(ClassArchive wanted) throws IOException {
        archive = wanted.find().isPresent() ? wanted : wanted.ofOriginal();
    }

    /**
     * Makes the archive that a job on this machine has just done without, unless that is switched off or has lately
     * failed.
     *
     * @param javaHome the job's JDK, if not this one
     * @param user hears why the command goes on
     * @param warnings hears of a failure
     */
    public static void afterJob(
            Path jobFolder, @Nullable String javaHome, Consumer<String> user, Consumer<String> warnings)
            throws InterruptedException {
        if ("false".equals(System.getenv(SWITCH))) {
            return;
        }
        try {
            if (JobFolder.open(jobFolder).description().runtime().equals("yarn")) {
                return;
            }
            ClassArchive archive = ClassArchive.of(UserClasses.ownClassPath().get(0), DriverProcess.java(javaHome));
            new ArchiveMaker(archive).makeUnlessFailed(user, warnings);
        } catch (IOException e) {
            LOG.log(Level.FINE, "There is no place for a class archive", e);
        }
    }

    void makeUnlessFailed(Consumer<String> user, Consumer<String> warnings) throws IOException, InterruptedException {
        if (archive.find().isPresent() || !hasTraining()) {
            return;
        }
        Path failed = archive.createPlace().file(FAILED);
        if (System.currentTimeMillis() - failed.toFile().lastModified() < RETRY_INTERVAL.toMillis()) {
            return;
        }
        try {
            make(() -> user.accept("Archiving Atoll's classes, once, so that later jobs start faster. Set " + SWITCH
                    + "=false to prevent it."));
        } catch (IOException e) {
            warnings.accept("could not archive Atoll's classes. " + e.getMessage());
            Files.writeString(failed, String.valueOf(e.getMessage()));
        }
    }

    /** Does nothing if the archive exists, or if another process is making one in its folder. */
    void make(Runnable onStart) throws IOException, InterruptedException {
        ClassArchive.Place place = archive.createPlace();
        Lease lease;
        try {
            // A maker that was only stopped fails when it wakes, which costs it no more than its archive.
            lease = Lease.take(place.folder().resolve("maker.lease"), new Lease.Terms("", false, silent -> true));
        } catch (Lease.HeldException e) {
            LOG.log(Level.FINE, "Another process is making an archive", e);
            return;
        }
        try (lease) {
            if (archive.find().isPresent()) {
                return;
            }
            deleteObsolete(place);
            if (place.folder().toFile().getUsableSpace() < MIN_FREE_BYTES) {
                throw new IOException("The disk of " + place.folder() + " is nearly full.");
            }
            onStart.run();
            Path copy = place.file(ClassArchive.COPY_SUFFIX);
            Path scratch = Files.createTempDirectory(place.folder(), SCRATCH);
            try {
                Path classes = train(scratch);
                publish(copyJar(scratch), copy);
                publish(dump(classes, copy, scratch), place.file(ClassArchive.SUFFIX));
            } finally {
                if (!Files.exists(place.file(ClassArchive.SUFFIX))) {
                    Files.deleteIfExists(copy);
                }
                LocalFiles.delete(scratch);
            }
        }
    }

    private boolean hasTraining() throws IOException {
        if (!Files.isRegularFile(archive.source)) {
            return false;
        }
        try (ZipFile jar = new ZipFile(archive.source.toFile())) {
            return jar.getEntry(TRAINING + COMMANDS) != null;
        }
    }

    /** Leaves room for one more archive. */
    private static void deleteObsolete(ClassArchive.Place place) throws IOException {
        List<File> others = new ArrayList<>();
        for (Path path : list(place.folder())) {
            String name = path.getFileName().toString();
            if (name.endsWith(ClassArchive.COPY_SUFFIX)) {
                if (!Files.exists(ClassArchive.sibling(path, ClassArchive.SUFFIX))) {
                    LocalFiles.delete(path);
                }
            } else if (name.startsWith(SCRATCH) || name.startsWith(place.prefix())) {
                delete(path);
            } else if (name.endsWith(ClassArchive.SUFFIX) || name.endsWith(FAILED)) {
                others.add(path.toFile());
            }
        }
        others.stream()
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .skip(MAX_ARCHIVES - 1)
                .forEach(oldest -> delete(oldest.toPath()));
    }

    private static void delete(Path path) {
        if (path.toString().endsWith(ClassArchive.SUFFIX)) {
            ClassArchive.deleteUnlessHeld(path);
        } else {
            LocalFiles.delete(path);
        }
    }

    private Path copyJar(Path scratch) throws IOException {
        Path copy = Files.copy(archive.source, scratch.resolve("jar"));
        if (!Files.getLastModifiedTime(archive.source).equals(archive.jarTime)) {
            throw new IOException(archive.source + " has been rebuilt meanwhile.");
        }
        return copy;
    }

    /** Runs the jobs, and returns a list of the classes that their JVMs have loaded. */
    private Path train(Path scratch) throws IOException, InterruptedException {
        try (ZipFile jar = new ZipFile(archive.source.toFile())) {
            for (ZipEntry entry : jar.stream()
                    .filter(each -> each.getName().startsWith(TRAINING) && !each.isDirectory())
                    .toList()) {
                try (InputStream in = jar.getInputStream(entry)) {
                    Files.copy(in, scratch.resolve(Path.of(entry.getName()).getFileName()));
                }
            }
        }
        for (String command : Files.readAllLines(scratch.resolve(COMMANDS))) {
            List<String> arguments = new ArrayList<>(List.of("-jar", archive.source.toString()));
            arguments.addAll(List.of(command.split(" ")));
            // The variable reaches the job's other JVMs too.
            run(
                    arguments,
                    "-XX:TieredStopAtLevel=1 \"-XX:DumpLoadedClassList=" + scratch.resolve("%p.classes") + "\"",
                    scratch);
        }
        return mergeLists(scratch);
    }

    /** Each list numbers its own classes. A killed JVM may have left its last line unfinished. */
    private static Path mergeLists(Path scratch) throws IOException {
        Set<String> lines = new LinkedHashSet<>();
        for (Path list : list(scratch)) {
            String text = list.toString().endsWith(".classes") ? Files.readString(list) : "";
            text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .filter(line -> !line.contains(" source: "))
                    .forEach(line ->
                            lines.add(line.contains(" id: ") ? line.substring(0, line.indexOf(" id: ")) : line));
        }
        return Files.write(scratch.resolve("all"), lines);
    }

    private Path dump(Path classes, Path jar, Path scratch) throws IOException, InterruptedException {
        Path draft = scratch.resolve("draft");
        run(
                List.of(
                        "-Xshare:dump",
                        // Since JDK 24 this makes it an ahead-of-time cache, whose classes are loaded and linked.
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "-XX:+AOTClassLinking",
                        "-XX:SharedClassListFile=" + classes,
                        "-XX:SharedArchiveFile=" + draft,
                        "-cp",
                        jar.toString()),
                "",
                scratch);
        return draft;
    }

    /**
     * The file gets the jar's time, by which the {@code atoll} script knows that they belong together. Its owner may
     * write to it, which an exclusive lock needs.
     */
    private void publish(Path draft, Path file) throws IOException {
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
        Files.setLastModifiedTime(draft, archive.jarTime);
        try (FileChannel written = FileChannel.open(draft)) {
            written.force(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The options take the place of the user's, which may start agents or write files. */
    private void run(List<String> arguments, String options, Path scratch) throws IOException, InterruptedException {
        Path output = scratch.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(archive.java.toString()), arguments.stream())
                                .toList())
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("JDK_JAVA_OPTIONS", options);
        builder.environment().put("ATOLL_HOME", scratch.toString());
        builder.environment().put(SWITCH, "false");
        Process process = builder.start();
        Thread hook = new Thread(() -> Exit.kill(process.toHandle()), "atoll-archive-stop");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            if (!process.waitFor(STEP_LIMIT.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
                String said = Files.readString(output).strip();
                throw new IOException(
                        String.join(" ", builder.command()) + " failed: " + said.substring(said.lastIndexOf('\n') + 1));
            }
        } finally {
            JobProcesses.kill(process.isAlive() ? List.of(process.toHandle()) : List.of());
            remove(hook);
        }
    }

    /** A step that Ctrl-C has ended must not count as a failure. */
    private static void remove(Thread hook) throws InterruptedException {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            throw new InterruptedException();
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
