package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.atoll.driver.internal.plan.GivenFiles;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.Planner;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.internal.storage.Drafts;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Store;

/** Copies the client's own files to a job's staging folder, and the job's results back. */
final class Transfers {
    private final StagingFolder staging;
    private final List<Output> outputs = new ArrayList<>();
    private int inputs;

    /**
     * A path on the client's machine that the job writes.
     *
     * @param name its copy's, among the staging folder's results
     * @param sent the files that a shared folder held, relative to it
     */
    record Output(String path, String name, boolean folder, List<String> sent) {}

    Transfers(StagingFolder staging) {
        this.staging = staging;
    }

    List<Output> outputs() {
        return List.copyOf(outputs);
    }

    String stage(Path path, Planner.Use use) throws IOException {
        return switch (use) {
            case INPUT -> sendInput(path);
            case OUTPUT_FILE -> expectFile(path);
            case SHARED_FOLDER -> sendFolder(path);
            case OUTPUT_FOLDER -> addOutput(path, true, List.of());
        };
    }

    /** Returns a path that lists the same files in the same order, and with the names that error messages show. */
    String sendInput(Path path) throws IOException {
        return GivenFiles.copy(GivenFiles.list(path.toString()), staging.input() + "/" + inputs++, this::send);
    }

    /** Sends the files that parameters name, wherever they are, and returns the plan in which they name the copies. */
    JobPlan sendInputFiles(GivenFiles given, JobPlan plan) throws IOException {
        return given.copyInputFiles(plan, staging.input() + "/" + inputs++, this::send);
    }

    String expectFile(Path path) throws IOException {
        DataFiles.checkWritable(path.toString());
        staging.files().mkdirs(staging.results());
        return addOutput(path, false, List.of());
    }

    String sendFolder(Path path) throws IOException {
        List<String> names;
        try (Stream<Path> tree = Files.walk(Files.createDirectories(path).toRealPath())) {
            Path root = path.toRealPath();
            names = tree.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException("Cannot use " + path + " as a folder (" + e + "); name another.", e);
        }
        String staged = addOutput(path, true, names);
        staging.files().mkdirs(new org.apache.hadoop.fs.Path(staged));
        for (String name : names) {
            send(path.resolve(name).toString(), staged + "/" + name);
        }
        return staged;
    }

    /** Brings back shared folders, and output files if the job succeeded. A second call finds nothing to do. */
    static void bringBack(StagingFolder staging, List<Output> outputs, boolean succeeded) throws IOException {
        FileSystem files = staging.files();
        for (Output output : outputs) {
            var staged = new org.apache.hadoop.fs.Path(staging.results(), output.name());
            if (!(output.folder() || succeeded) || !files.exists(staged)) {
                continue;
            }
            try {
                Set<Path> fetched = new HashSet<>();
                fetch(files, files.getFileStatus(staged), Path.of(output.path()), fetched);
                // What the job deleted, such as an old checkpoint, goes here too.
                for (String name : output.sent()) {
                    Path file = Path.of(output.path(), name);
                    if (!fetched.contains(file)) {
                        Files.deleteIfExists(file);
                    }
                }
            } catch (IOException e) {
                throw new IOException(
                        "cannot write " + output.path() + " (" + Listing.reason(e) + "). The result is kept at "
                                + staged,
                        e);
            }
        }
    }

    private String addOutput(Path path, boolean folder, List<String> sent) {
        String name = Integer.toString(outputs.size());
        outputs.add(new Output(path.toString(), name, folder, sent));
        return staging.results() + "/" + name;
    }

    private void send(String file, String target) throws IOException {
        try (InputStream in = Store.of(file).open(file, 0);
                OutputStream out = staging.write(new org.apache.hadoop.fs.Path(target))) {
            in.transferTo(out);
        }
    }

    private static void fetch(FileSystem files, FileStatus source, Path target, Set<Path> fetched) throws IOException {
        if (source.isDirectory()) {
            Files.createDirectories(target);
            // A mark such as _SUCCESS comes last, so that a folder which has it is whole.
            for (FileStatus child : Stream.of(files.listStatus(source.getPath()))
                    .filter(each -> !Drafts.isDraft(each.getPath().getName()))
                    .sorted(Comparator.comparing(
                            each -> each.getPath().getName().startsWith("_")))
                    .toList()) {
                fetch(files, child, target.resolve(child.getPath().getName()), fetched);
            }
        } else {
            DataFiles.replace(target.toString(), out -> {
                try (InputStream in = files.open(source.getPath())) {
                    in.transferTo(out);
                }
            });
            fetched.add(target);
        }
    }
}
