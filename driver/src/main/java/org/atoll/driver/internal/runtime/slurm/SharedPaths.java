package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.atoll.driver.internal.plan.Planner;
import org.atoll.driver.internal.runtime.local.LocalRuntime;

/**
 * Notes the paths of a job that every node must share. A node may have a folder of its own by the same name, as with
 * {@code /tmp}, in which a result would be lost. So the driver leaves a mark in each folder that is written to.
 */
final class SharedPaths implements Planner.Stager {
    private static final Logger LOG = Logger.getLogger(SharedPaths.class.getName());
    private static final String MARK = "/.atoll-shared-";

    /** They are on each step's command line. */
    private static final int MAX_INPUTS = 32;

    private final String job;
    private final Map<Path, String> inputByFolder = new LinkedHashMap<>();
    private final Set<String> marks = new LinkedHashSet<>();

    SharedPaths(String job) {
        this.job = job;
    }

    @Override
    public String stage(Path path, Planner.Use use) throws IOException {
        String staged = LocalRuntime.stage(path, use);
        Path parent = Objects.requireNonNullElse(path.getParent(), path);
        switch (use) {
            case INPUT -> {
                // Of a glob, the folder will do.
                Path existing = Files.exists(path) ? path : parent;
                if (Files.exists(existing) && inputByFolder.size() < MAX_INPUTS) {
                    inputByFolder.putIfAbsent(parent, existing.toString());
                }
            }
            case OUTPUT_FILE -> {
                if (Files.isRegularFile(path) || !Files.exists(path)) {
                    addMark(parent);
                }
            }
            case SHARED_FOLDER, OUTPUT_FOLDER -> addMark(path);
        }
        return staged;
    }

    /** Returns what a step must find before it starts. */
    List<String> paths() {
        List<String> paths = new ArrayList<>(inputByFolder.values());
        paths.addAll(marks);
        return paths;
    }

    /** Makes the marks among some paths. */
    static void mark(List<String> paths) throws IOException {
        for (Path mark : marksAmong(paths)) {
            Files.write(mark, new byte[0]);
        }
    }

    static void unmark(List<String> paths) {
        for (Path mark : marksAmong(paths)) {
            try {
                Files.deleteIfExists(mark);
            } catch (IOException e) {
                LOG.log(Level.WARNING, "Could not delete " + mark, e);
            }
        }
    }

    /** Returns a sentence that names a path as the user gave it. */
    static String withoutMark(String sentence) {
        return sentence.replaceFirst(Pattern.quote(MARK) + "[\\w-]+", "");
    }

    private void addMark(Path folder) {
        if (Files.isDirectory(folder) && Files.isWritable(folder)) {
            marks.add(folder + MARK + job);
        }
    }

    private static List<Path> marksAmong(List<String> paths) {
        return paths.stream().filter(path -> path.contains(MARK)).map(Path::of).toList();
    }
}
