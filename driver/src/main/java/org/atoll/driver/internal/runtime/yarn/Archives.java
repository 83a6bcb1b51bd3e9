package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.Store;

/** Stages the archives of {@code --archive}, which YARN unpacks once on each node. */
final class Archives {
    private static final Pattern UNPACKED_BY_YARN = Pattern.compile("(?i).*\\.(zip|jar|tar|tgz|tar\\.gz)");
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    /** What is in a container's working directory already. */
    private static final Set<String> TAKEN = Set.of(Bundle.FOLDER, "tmp", "results");

    private Archives() {}

    /** Takes each as {@code FILE} or {@code FILE#NAME}. One with a scheme is used where it is. */
    static List<ContainerSetup.Archive> stage(List<String> given, StagingFolder staging, Configuration settings)
            throws IOException {
        Set<String> names = new HashSet<>(TAKEN);
        List<ContainerSetup.Archive> staged = new ArrayList<>();
        for (String archive : given) {
            int mark = archive.lastIndexOf('#');
            String file = mark < 0 ? archive : archive.substring(0, mark);
            String fileName = file.substring(file.lastIndexOf('/') + 1);
            String name = JobSpec.Cluster.archiveName(archive);
            if (!UNPACKED_BY_YARN.matcher(fileName).matches()) {
                throw new BadInputException("--archive takes a .zip, .jar, .tar, .tgz or .tar.gz, not " + file + ".");
            } else if (!NAME.matcher(name).matches() || !names.add(name)) {
                throw new BadInputException("--archive " + archive + " cannot be unpacked as '" + name
                        + "'; give it a plain name of its own, as in FILE#NAME.");
            }
            if (Store.of(file)
                    .find(file)
                    .filter(found -> found.kind() == Store.Kind.FILE)
                    .isEmpty()) {
                throw new BadInputException("The archive " + file + " is not a file; check --archive.");
            }
            org.apache.hadoop.fs.Path path;
            if (Store.SCHEME.matcher(file).lookingAt()) {
                path = new org.apache.hadoop.fs.Path(file);
            } else {
                // YARN tells the format by the name's end.
                path = staging.archive(staged.size() + "-" + fileName.replaceAll("[^\\w.]", "_"));
                try (OutputStream out = staging.write(path)) {
                    Files.copy(Path.of(file), out);
                }
            }
            staged.add(
                    ContainerSetup.Archive.of(name, path.getFileSystem(settings).getFileStatus(path)));
        }
        return staged;
    }
}
