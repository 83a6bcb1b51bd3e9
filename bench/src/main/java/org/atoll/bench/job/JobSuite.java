package org.atoll.bench.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.atoll.bench.Build;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;

/** What a job costs apart from its work. Its only peer is another build. */
public final class JobSuite implements Suite {
    private static final int ITERATIONS = 10;
    private static final int TURNS = 5;
    private static final int MANY_RECEIVERS = 15;
    private static final Duration LIMIT = Duration.ofMinutes(5);

    @Override
    public String name() {
        return "job";
    }

    @Override
    public String title() {
        return "Starting, stopping and waiting";
    }

    @Override
    public int defaultRounds() {
        return 1;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        List<Build> builds = new ArrayList<>(selection.builds());
        if (selection.includes(row(2))) {
            for (Build build : builds) {
                // Not timed: it fills the page cache, and makes the class archive if that is missing.
                broadcast(runner, build, 2, true);
            }
            for (int turn = 0; turn < TURNS; turn++) {
                for (Build build : builds) {
                    results.add(row(2), build.name(), "default", broadcast(runner, build, 2, false));
                }
                Collections.reverse(builds);
            }
        }
        if (selection.includes(row(MANY_RECEIVERS))) {
            Build own = new Build(Results.ATOLL, runner.atollJar());
            results.add(row(MANY_RECEIVERS), own.name(), "default", broadcast(runner, own, MANY_RECEIVERS, false));
        }
        String row = "Processor time of a waiting task's JVM, per second";
        if (!selection.includes(row)) {
            return;
        }
        String idle = runner.atoll("run", "--json", "--jar=" + runner.benchJar(), "--task=" + IdleTask.class.getName())
                .json()
                .path("results")
                .path("SlaveTask-1")
                .asText();
        results.add(row, Results.ATOLL, "default", Double.parseDouble(idle));
    }

    private static String row(int receivers) {
        return "`atoll broadcast --receivers " + receivers + "`, start to exit";
    }

    /** Returns the milliseconds of a job that the build's own script starts, with its options and its class archive. */
    private static double broadcast(ProcessRunner runner, Build build, int receivers, boolean makeArchive)
            throws IOException, InterruptedException {
        Path script = build.jar().resolveSibling("../../atoll").normalize();
        if (!Files.isRegularFile(script)) {
            throw new IOException(build.jar() + " must be in its source tree, since the suite job times " + script);
        }
        ProcessRunner.Finished job = runner.run(
                List.of(script, "broadcast", "--iterations=" + ITERATIONS, "--receivers=" + receivers),
                Map.of("ATOLL_MAKE_ARCHIVE", Boolean.toString(makeArchive)),
                LIMIT);
        if (!job.output().startsWith(ITERATIONS + " rounds")) {
            throw new IllegalStateException("The broadcast did not finish: " + job.output());
        }
        if (makeArchive && !hasArchive(build)) {
            throw new IOException(build.jar() + " has no class archive; build it with its own script");
        }
        return job.millis();
    }

    /** A maker that failed leaves the folder too. */
    private static boolean hasArchive(Build build) {
        String[] archives =
                build.jar().resolveSibling("atoll-classes").toFile().list((folder, name) -> name.endsWith(".jsa"));
        return archives != null && archives.length > 0;
    }
}
