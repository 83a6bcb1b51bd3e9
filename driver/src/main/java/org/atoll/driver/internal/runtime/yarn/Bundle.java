package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.atoll.driver.internal.plan.UserClasses;
import org.atoll.tasks.internal.storage.HadoopSite;

/**
 * The two archives that YARN unpacks for a job. The driver's is in REEF's layout, and REEF passes its {@code global}
 * folder on to every evaluator. The class path is in the other, which all containers share, since REEF would spend
 * seconds on compressing it again.
 */
final class Bundle {
    static final String FOLDER = "reef";
    static final String DRIVER_CONFIGURATION = "local/driver.json";

    /** Where REEF itself looks for an application's libraries. */
    static final List<String> LIBRARIES = List.of("'reef/local/*'", "'reef/global/*'");

    private static final String GLOBAL = "global/";
    private static final String LOCAL = "local/";
    /** Its entries go by number, since two jars may have one name. */
    private static final String CLASS_PATH = ".classpath";

    private static final String SETTINGS = "hadoop-conf";
    private static final String LAUNCH_SCRIPT = GLOBAL + ".atoll-launch";

    /** Goes before the command of a container's JVM. */
    static final String LAUNCHER = "/bin/bash " + FOLDER + "/" + LAUNCH_SCRIPT + " ";

    private final Optional<Path> settings = HadoopSite.folder(System.getenv());
    private final Map<String, Path> entries = new LinkedHashMap<>();
    private final Map<String, Path> classPath = new LinkedHashMap<>();

    /** The class path is this process's, then the jars, and the client's Hadoop settings if it has none of those. */
    Bundle(List<Path> jars, List<Path> globalFiles, List<Path> driverFiles) {
        List<Path> own = UserClasses.ownClassPath();
        Stream.of(own.stream(), jars.stream(), settings.stream().filter(folder -> !own.contains(folder)))
                .flatMap(paths -> paths)
                .forEach(entry -> {
                    String name = settings.equals(Optional.of(entry))
                            ? SETTINGS
                            : classPath.size() + (Files.isDirectory(entry) ? "" : ".jar");
                    classPath.put(name, entry);
                });
        globalFiles.forEach(file -> entries.put(GLOBAL + file.getFileName(), file));
        driverFiles.forEach(file -> entries.put(LOCAL + file.getFileName(), file));
    }

    /** Returns paths below a container's working directory. */
    List<String> classPath() {
        return classPath.keySet().stream().map(name -> CLASS_PATH + "/" + name).toList();
    }

    ContainerSetup.Archive uploadClassPath(StagingFolder staging) throws IOException {
        return upload(staging, CLASS_PATH, classPath, Map.of());
    }

    ContainerSetup.Archive uploadDriver(StagingFolder staging, String configuration, Map<String, String> environment)
            throws IOException {
        String script = LaunchScript.text(environment, settings.map(folder -> CLASS_PATH + "/" + SETTINGS));
        return upload(staging, FOLDER, entries, Map.of(DRIVER_CONFIGURATION, configuration, LAUNCH_SCRIPT, script));
    }

    private static ContainerSetup.Archive upload(
            StagingFolder staging, String folder, Map<String, Path> files, Map<String, String> texts)
            throws IOException {
        var path = staging.archive("atoll-" + folder + ".zip");
        try (ZipOutputStream zip = new ZipOutputStream(staging.write(path))) {
            // Nearly all of it is jars.
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, String> text : texts.entrySet()) {
                zip.putNextEntry(new ZipEntry(text.getKey()));
                zip.write(text.getValue().getBytes(StandardCharsets.UTF_8));
            }
            for (Map.Entry<String, Path> file : files.entrySet()) {
                add(zip, file.getKey(), file.getValue());
            }
        }
        return ContainerSetup.Archive.of(folder, staging.files().getFileStatus(path));
    }

    /** The folder may also hold keytabs, and the passwords of the daemons' keys. */
    private static boolean isForClients(Path file) {
        return file.toString().endsWith(".xml") && !file.endsWith("ssl-server.xml") && Files.isReadable(file);
    }

    private static void add(ZipOutputStream zip, String name, Path root) throws IOException {
        try (Stream<Path> tree = name.equals(SETTINGS)
                ? Files.list(root).filter(Bundle::isForClients)
                : Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                zip.putNextEntry(new ZipEntry(
                        Path.of(name).resolve(root.relativize(file)).toString()));
                try (InputStream in = Files.newInputStream(file)) {
                    in.transferTo(zip);
                }
            }
        }
    }
}
