package org.atoll.bench.training;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;

/**
 * One data set, and the whole process of each implementation, from text to a model within 1e-6 of the optimum. A peer
 * gets the loosest stopping rule that is good enough. Finding those takes untimed runs, so they are kept.
 *
 * <p>Starting processes takes most of a small file's time, so that also runs on threads. A large one also runs with
 * checkpoints.
 */
final class Comparison {
    static final String LIBLINEAR = "LIBLINEAR";

    private static final String THREADS = ", `--runtime threads`";
    private static final String CHECKPOINT = ", `--checkpoint`";
    private static final long MAX_SMALL_BYTES = 10_000_000;
    private static final double TOLERANCE = 1e-6;
    private static final int CORES = 2;
    private static final int MAX_SPARK_ITERATIONS = 400;
    private static final Duration LIMIT = Duration.ofMinutes(30);

    /** One run cannot tell which of two solvers is faster if both take less than this, so both are then timed. */
    private static final Duration SHORT_RUN = Duration.ofSeconds(2);

    /** LIBLINEAR's two solvers for this problem: the dual, which is the faster on large files, and Newton's. */
    private static final List<Solver> SOLVERS = List.of(
            new Solver(7, List.of("10", "3", "1", "0.3", "0.1", "0.03", "0.01", "0.001", "0.0001")),
            new Solver(0, List.of("1e-2", "1e-3", "3e-4", "1e-4", "3e-5", "1e-5", "1e-6", "1e-8")));

    /** The values of -s, and of -e from loose to tight. */
    private record Solver(int number, List<String> tolerances) {}

    private final ProcessRunner runner;
    private final Results results;
    private final String name;
    private final boolean small;
    private final Path file;
    private final Path model;
    private final Path cacheFile;
    private final ReferenceObjective reference;
    private final Properties cache = new Properties();

    /** The most that each implementation has taken in a run. */
    private final Map<String, Long> peakMib = new LinkedHashMap<>();

    private interface Search {
        String find() throws IOException, InterruptedException;
    }

    private interface Run {
        ProcessRunner.Finished finish() throws IOException, InterruptedException;
    }

    Comparison(ProcessRunner runner, Path file, Path cacheFolder, Results results) throws IOException {
        this.runner = runner;
        this.results = results;
        this.file = file;
        name = String.valueOf(file.getFileName());
        small = Files.size(file) <= MAX_SMALL_BYTES;
        model = runner.scratch().resolve("model");
        cacheFile = cacheFolder.resolve(name + "-" + Files.size(file) + ".properties");
        reference = new ReferenceObjective(file);
        if (Files.exists(cacheFile)) {
            try (Reader in = Files.newBufferedReader(cacheFile)) {
                cache.load(in);
            }
        }
    }

    String describe() throws IOException, InterruptedException {
        return String.format(
                Locale.ROOT,
                "%s: %d rows, %d features, %d non-zeros, %d MB; optimum %.12f. Peak memory in MiB: %s.%s",
                name,
                reference.rows(),
                reference.features(),
                reference.nonZeros(),
                Files.size(file) / 1_000_000,
                optimum(),
                peakMib.entrySet().stream()
                        .map(each -> each.getValue() + " for " + each.getKey())
                        .collect(Collectors.joining("; ")),
                memoryRatio());
    }

    private String memoryRatio() {
        Long ours = peakMib.get(Results.ATOLL);
        Long theirs = peakMib.get(LIBLINEAR);
        return ours == null || theirs == null || theirs == 0
                ? ""
                : String.format(Locale.ROOT, " Atoll takes %.2f times LIBLINEAR's memory.", (double) ours / theirs);
    }

    /** Atoll runs with its default stopping rule, which goes well past the tolerance. */
    void atoll() throws IOException, InterruptedException {
        double millis = measure(Results.ATOLL, this::bgd);
        results.add(name, Results.ATOLL, "default", millis);
        if (small) {
            double onThreads = measure(Results.ATOLL + THREADS, () -> bgd("--runtime=threads"));
            results.add(name + THREADS, Results.ATOLL, "default", onThreads);
        } else {
            results.add(name + CHECKPOINT, Results.ATOLL, "default", withCheckpoints());
            results.add(name + CHECKPOINT, "Atoll without", "default", millis);
        }
    }

    void liblinear() throws IOException, InterruptedException {
        for (String options :
                cached("liblinear solvers", this::fastestLiblinear).split(";", -1)) {
            double millis = measure(LIBLINEAR, () -> train(options, LIMIT));
            results.add(name, LIBLINEAR, options, millis);
            if (small) {
                results.add(name + THREADS, LIBLINEAR, options, millis);
            }
        }
    }

    void spark() throws IOException, InterruptedException {
        double optimum = optimum();
        int iterations = Integer.parseInt(cached("spark", () -> {
            List<String> objectives = fit(MAX_SPARK_ITERATIONS).output().lines().toList();
            return Long.toString(objectives.stream()
                    .takeWhile(line -> !reaches(Double.parseDouble(line), optimum))
                    .count());
        }));
        double millis = fit(iterations).millis();
        double[] weights = Files.readAllLines(model).stream()
                .mapToDouble(Double::parseDouble)
                .toArray();
        check("Spark", reference.objective(weights), optimum);
        results.add(name, "Spark MLlib", iterations + " iterations", millis);
    }

    /** Returns a run's milliseconds, having checked the model that it wrote. */
    private double measure(String implementation, Run run) throws IOException, InterruptedException {
        double optimum = optimum();
        Files.deleteIfExists(model);
        double millis;
        try (PeakMemory memory = PeakMemory.start()) {
            millis = run.finish().millis();
            peakMib.merge(implementation, memory.mib(), Math::max);
        }
        check(implementation, reference.objective(model), optimum);
        return millis;
    }

    /** The folder is new, so that there is nothing to resume from. */
    private double withCheckpoints() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(runner.scratch(), "checkpoints");
        double millis = measure(Results.ATOLL + CHECKPOINT, () -> bgd("--checkpoint=" + folder));
        List<Path> saved;
        try (Stream<Path> files = Files.list(folder)) {
            saved = files.toList();
        }
        if (saved.isEmpty()) {
            throw new IllegalStateException("Atoll saved no checkpoint of " + name);
        }
        for (Path each : saved) {
            Files.delete(each);
        }
        Files.delete(folder);
        return millis;
    }

    /** A peer that ends below this value fails {@link #check} too, so a wrong one does not go unseen. */
    private double optimum() throws IOException, InterruptedException {
        return Double.parseDouble(cached("optimum", () -> {
            bgd("--eps=1e-8");
            return Double.toString(reference.objective(model));
        }));
    }

    /** Returns the options of each solver that may be the fastest. One that falls behind an earlier one is stopped. */
    private String fastestLiblinear() throws IOException, InterruptedException {
        double optimum = optimum();
        List<String> found = new ArrayList<>();
        Duration limit = LIMIT;
        for (Solver solver : SOLVERS) {
            for (String eps : solver.tolerances()) {
                String options = "-s " + solver.number() + " -e " + eps;
                double millis;
                try {
                    millis = train(options, limit).millis();
                } catch (ProcessRunner.TimeLimitException e) {
                    System.err.println(
                            name + ": LIBLINEAR " + options + " is stopped after " + limit.toMillis() + " ms");
                    break;
                }
                double objective = reference.objective(model);
                System.err.printf(
                        Locale.ROOT,
                        "%s: LIBLINEAR %s takes %.0f ms, and ends %.1e above the optimum%n",
                        name,
                        options,
                        millis,
                        objective / optimum - 1);
                if (reaches(objective, optimum)) {
                    found.add(options);
                    limit = Duration.ofMillis(Math.max(SHORT_RUN.toMillis(), (long) millis));
                    break;
                }
            }
        }
        if (found.isEmpty()) {
            throw new IllegalStateException("LIBLINEAR does not reach the optimum of " + name);
        }
        return String.join(";", found);
    }

    private ProcessRunner.Finished bgd(String... options) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(
                List.of("bgd", "--input=" + file, "--model=" + model, "--lambda=" + reference.lambda()));
        words.addAll(List.of(options));
        return runner.atoll(words.toArray());
    }

    private ProcessRunner.Finished train(String options, Duration limit) throws IOException, InterruptedException {
        List<Object> words = new ArrayList<>(List.of(("liblinear-train -q -c 1 " + options).split(" ", -1)));
        words.addAll(List.of(file, model));
        return runner.run(words, Map.of(), limit);
    }

    private ProcessRunner.Finished fit(int iterations) throws IOException, InterruptedException {
        List<Object> words = new ArrayList<>(List.of(runner.java(), "-Xmx6g", "-XX:+UseParallelGC"));
        Stream.of("java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch")
                .forEach(opened -> words.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
        words.addAll(List.of("--add-modules=jdk.incubator.vector", "-cp", TrainingSuite.sparkClassPath(runner)));
        words.addAll(List.of(
                "SparkFit",
                file,
                reference.features(),
                reference.positiveLabel(),
                reference.lambda(),
                iterations,
                CORES,
                model));
        return runner.run(words, Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "localhost"), LIMIT);
    }

    private String cached(String key, Search search) throws IOException, InterruptedException {
        if (!cache.containsKey(key)) {
            cache.setProperty(key, search.find());
            try (Writer out = Files.newBufferedWriter(cacheFile)) {
                cache.store(out, null);
            }
        }
        return cache.getProperty(key);
    }

    private void check(String implementation, double objective, double optimum) {
        if (!reaches(objective, optimum) || objective < optimum * (1 - TOLERANCE / 100)) {
            throw new IllegalStateException(
                    implementation + " ends at " + objective + " on " + name + ", not at " + optimum);
        }
    }

    private static boolean reaches(double objective, double optimum) {
        return objective <= optimum * (1 + TOLERANCE);
    }
}
