package org.atoll.driver.internal.plan;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.FileDigest;
import org.atoll.tasks.internal.storage.FileVersion;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.PartitionFolders;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;

/**
 * The files that a job is given beside its input: its jars, the files that it ships, and those that its parameters
 * name. Every runtime gives the job copies of them, so that a replacement gets what the first tasks got.
 */
public final class GivenFiles {
    private final List<Path> shipped;

    /** By the name of their parameter. */
    private final Map<String, List<Entry>> inputFiles = new LinkedHashMap<>();

    private final Map<String, String> versions = new LinkedHashMap<>();

    /** Copies a file to a new place, whose folder it makes. Both are Hadoop paths. */
    public interface Copier {
        void copy(String from, String to) throws IOException;
    }

    /** Notes how the files are now. */
    GivenFiles(JobSpec spec) throws IOException {
        shipped = spec.program().files();
        spec.data().inputFiles().forEach((parameter, path) -> inputFiles.put(parameter, list(path)));
        for (String file : Stream.concat(
                        Stream.concat(spec.program().jars().stream(), shipped.stream())
                                .filter(path -> path.toFile().isFile())
                                .map(path -> path.toAbsolutePath().toString()),
                        inputFiles.values().stream().flatMap(List::stream).map(Entry::path))
                .toList()) {
            versions.put(file, FileVersion.of(file));
        }
    }

    /** Returns the files that a path means, none of which may be a pipe. */
    public static List<Entry> list(String path) {
        List<Entry> files = Listing.of(List.of(path), BadInputException::new);
        for (Entry file : files) {
            if (file.kind() == Store.Kind.STREAM) {
                throw new BadInputException("The input " + file.path() + " is a pipe or a device; save it to a file.");
            }
        }
        return files;
    }

    /** Returns a path that lists the copies in the same order, with their names and their partition folders. */
    public static String copy(List<Entry> files, String folder, Copier copier) throws IOException {
        for (int i = 0; i < files.size(); i++) {
            // HDFS allows no colon in a name.
            String name = files.get(i).name().replace(':', '_');
            String partition = PartitionFolders.of(files.get(i).path()).stream()
                    .map(each -> each.replace(":", "%3A") + "/")
                    .collect(Collectors.joining());
            if (files.size() == 1 && partition.isEmpty()) {
                copier.copy(files.get(i).path(), folder + "/" + name);
                return folder + "/" + name;
            }
            copier.copy(files.get(i).path(), String.format(Locale.ROOT, "%s/%07d/%s", folder, i, partition + name));
        }
        return folder;
    }

    /** Copies the files that parameters name, and returns the plan in which they name the copies. */
    public JobPlan copyInputFiles(JobPlan plan, String folder, Copier copier) throws IOException {
        List<Binding> copies = new ArrayList<>();
        for (Map.Entry<String, List<Entry>> given : inputFiles.entrySet()) {
            copies.add(new Binding(given.getKey(), copy(given.getValue(), folder + "/" + copies.size(), copier)));
        }
        return copies.isEmpty() ? plan : plan.with(copies, plan.settings().getClassHierarchy());
    }

    /**
     * Comes after the last copy, which may otherwise be of half a file, or of another than the one that was checked.
     */
    public void requireUnchanged() throws IOException {
        for (Map.Entry<String, String> file : versions.entrySet()) {
            if (!FileVersion.of(file.getKey()).equals(file.getValue())) {
                throw new BadInputException(
                        file.getKey() + " changed while the job was starting. Start it again when the file is whole.");
            }
        }
    }

    /** Returns what checkpoints know the files by. The jars have none, so that a job can resume with mended code. */
    Map<String, String> digests() throws IOException {
        Map<String, String> digests = new LinkedHashMap<>();
        for (Path file : shipped) {
            digests.put(
                    "the file " + file.getFileName(),
                    FileDigest.of(list(file.toAbsolutePath().toString())));
        }
        for (Map.Entry<String, List<Entry>> given : inputFiles.entrySet()) {
            digests.put("the file in " + given.getKey(), FileDigest.of(given.getValue()));
        }
        return digests;
    }
}
