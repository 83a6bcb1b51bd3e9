package org.atoll.bench.training;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.bench.Results;
import org.atoll.bench.Suite;
import org.atoll.bench.Workbench;

/**
 * {@code atoll bgd} beside LIBLINEAR and Spark MLlib. {@code TRAINING_FILES} may list LIBSVM files of two classes, with
 * colons between them, to take the place of the generated ones; {@code TRAINING_PEERS} may leave a peer out.
 */
public final class TrainingSuite implements Suite {
    private final List<Contest> contests = new ArrayList<>();

    private interface Recipe {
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
    public void run(Workbench workbench, Results results) throws IOException, InterruptedException {
        String peers = System.getenv().getOrDefault("TRAINING_PEERS", "liblinear,spark");
        if (contests.isEmpty()) {
            for (Path file : files(workbench)) {
                Contest contest = new Contest(workbench, String.valueOf(file.getFileName()), file);
                contests.add(contest);
                results.note(contest.describe());
            }
            if (peers.contains("spark")) {
                Path javac = Path.of(workbench.java()).resolveSibling("javac");
                Path source = workbench.root().resolve("bench/src/main/spark/SparkFit.java");
                workbench.run(List.of(javac, "-proc:none", "-cp", sparkClassPath(workbench), "-d", ".", source));
            }
        }
        for (Contest contest : contests) {
            contest.atoll(results);
            if (peers.contains("liblinear")) {
                contest.liblinear(results);
            }
            if (peers.contains("spark")) {
                contest.spark(results);
            }
        }
    }

    static String sparkClassPath(Workbench workbench) {
        return workbench.root().resolve("bench/target/spark/dependency/*") + ":.";
    }

    private static List<Path> files(Workbench workbench) throws IOException {
        String given = System.getenv("TRAINING_FILES");
        if (given != null) {
            return Stream.of(given.split(":", -1))
                    .map(name -> Path.of(name).toAbsolutePath())
                    .toList();
        }
        return List.of(
                generated(workbench, "sparse", file -> Generator.sparse(file, 1_000_000, 1_000_000, 60)),
                generated(workbench, "sparse-fewer-rows", file -> Generator.sparse(file, 100_000, 1_000_000, 60)),
                generated(workbench, "sparse-fewer-features", file -> Generator.sparse(file, 1_000_000, 100_000, 60)),
                generated(workbench, "dense", file -> Generator.dense(file, 500_000, 100)));
    }

    private static Path generated(Workbench workbench, String name, Recipe recipe) throws IOException {
        Path file = workbench.scratch().resolve(name);
        if (!Files.exists(file)) {
            Path draft = workbench.scratch().resolve("draft");
            recipe.write(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }
}
