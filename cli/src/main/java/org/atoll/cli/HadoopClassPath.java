package org.atoll.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.atoll.tasks.internal.storage.HadoopSite;

/**
 * What Hadoop's own launcher would add to the class path, and {@code java -jar} cannot: the folder of its settings,
 * some of which Hadoop looks for nowhere else, and the connectors of other file systems. A job's processes get the
 * client's class path, and so these too.
 */
final class HadoopClassPath {
    private static final Pattern HADOOP_ITSELF = Pattern.compile("hadoop-(common|client-api)-.*\\.jar");

    private HadoopClassPath() {}

    /** Returns the entries that exist, in order. */
    static List<Path> of(Map<String, String> environment) throws IOException {
        List<Path> connectors = new ArrayList<>();
        for (String entry : environment.getOrDefault(HadoopSite.CLASS_PATH, "").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()) {
                connectors.addAll(expand(Path.of(entry)));
            }
        }
        // Other programs ask for all of a cluster's jars there, and a second Hadoop would break Atoll's.
        if (connectors.stream()
                .anyMatch(jar -> HADOOP_ITSELF.matcher(jar.toFile().getName()).matches())) {
            connectors.clear();
        }
        return Stream.concat(
                        HadoopSite.folder(environment).stream(),
                        connectors.stream().filter(Files::exists))
                .map(entry -> entry.toAbsolutePath().normalize())
                .distinct()
                .toList();
    }

    private static List<Path> expand(Path entry) throws IOException {
        Path folder = entry.toAbsolutePath().getParent();
        if (!entry.endsWith("*") || folder == null || !Files.isDirectory(folder)) {
            return List.of(entry);
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }
}
