package org.atoll.bench.training;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;

/**
 * {@code atoll bgd} beside LIBLINEAR, on the generated file {@code sparse} and on a9a if {@code ATOLL_DATA} has it.
 *
 * <ul>
 *   <li>{@code TRAINING_FILES} lists other files, with colons between them: generated ones by name, and LIBSVM files of
 *       two classes by path.
 *   <li>{@code TRAINING_PEERS=liblinear,spark} adds Spark MLlib.
 *   <li>{@code TRAINING_CACHE} is a folder for the generated files and the peers' settings, to outlast a clean build.
 * </ul>
 */
public final class TrainingSuite implements Suite {
    static final int SPARSE_ROWS = 1_000_000;

    private static final DataWriter SPARSE = file -> Generator.sparse(file, SPARSE_ROWS, 1_000_000, 60);
    private static final Map<String, DataWriter> GENERATED = Map.of(
            "sparse", SPARSE,
            "sparse-fewer-rows", file -> Generator.sparse(file, 100_000, 1_000_000, 60),
            "sparse-fewer-features", file -> Generator.sparse(file, 1_000_000, 100_000, 60),
            "dense", file -> Generator.dense(file, 500_000, 100));

    private interface DataWriter {
        void write(Path file) throws IOException;
    }

    @Override
    public String name() {
        return "training";
    }

    @Override
    public String title() {
        return "Training";
    }

    @Override
    public boolean takesTurns() {
        return true;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        String peers = selection.peers() ? System.getenv().getOrDefault("TRAINING_PEERS", "liblinear") : "";
        Path cache = cache(runner);
        List<Path> files = files(cache, selection, results);
        if (peers.contains("spark") && !files.isEmpty()) {
            Path javac = Path.of(runner.java()).resolveSibling("javac");
            Path source = runner.root().resolve("bench/src/main/spark/SparkFit.java");
            runner.run(List.of(javac, "-proc:none", "-cp", sparkClassPath(runner), "-d", ".", source));
        }
        results.nameWinners(Comparison.LIBLINEAR);
        for (Path file : files) {
            Comparison comparison = new Comparison(runner, file, cache, results);
            for (int round = 0; round < selection.rounds(); round++) {
                comparison.atoll();
                if (peers.contains("liblinear")) {
                    comparison.liblinear();
                }
                if (peers.contains("spark")) {
                    comparison.spark();
                }
            }
            results.note(comparison.describe());
        }
    }

    /** Returns the large generated file. */
    static Path sparse(ProcessRunner runner) throws IOException {
        return generated(cache(runner).resolve("sparse"), SPARSE);
    }

    private static Path cache(ProcessRunner runner) throws IOException {
        String folder = System.getenv("TRAINING_CACHE");
        return folder == null
                ? runner.scratch()
                : Files.createDirectories(Path.of(folder).toAbsolutePath());
    }

    static String sparkClassPath(ProcessRunner runner) {
        return runner.root().resolve("spark/target/spark-4.0.1/jars/*") + ":.";
    }

    private static List<Path> files(Path cache, Selection selection, Results results) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : names(results)) {
            Path path = Path.of(name);
            if (selection.includes(String.valueOf(path.getFileName()))) {
                DataWriter writer = GENERATED.get(name);
                files.add(writer == null ? path.toAbsolutePath() : generated(cache.resolve(name), writer));
            }
        }
        return files;
    }

    private static List<String> names(Results results) {
        String given = System.getenv("TRAINING_FILES");
        if (given != null) {
            return List.of(given.split(":", -1));
        }
        Path a9a = Path.of(System.getenv().getOrDefault("ATOLL_DATA", ""), "a9a");
        if (Files.exists(a9a)) {
            return List.of("sparse", a9a.toString());
        }
        results.note("a9a is left out: ATOLL_DATA names no folder that has it.");
        return List.of("sparse");
    }

    private static Path generated(Path file, DataWriter writer) throws IOException {
        if (!Files.exists(file)) {
            Path draft = file.resolveSibling("draft");
            writer.write(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }
}
