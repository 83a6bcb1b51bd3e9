package org.atoll.bench.training;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.LibsvmExamples;
import org.atoll.trainer.model.ModelReader;

/** Softmax beside scikit-learn, L1 beside LIBLINEAR, the cost of a path, and how costs grow. */
public final class ModelsSuite implements Suite {
    private static final int ROWS = 300_000;
    private static final int FEATURES = 50_000;
    private static final double PENALTY = 1e-5;
    private static final Duration LIMIT = Duration.ofMinutes(10);

    @Override
    public String name() {
        return "models";
    }

    @Override
    public String title() {
        return "Softmax, L1, paths and tables";
    }

    @Override
    public int defaultRounds() {
        return 1;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        Rows rows = new Rows(
                runner,
                results,
                runner.scratch().resolve("rows"),
                runner.scratch().resolve("model"));
        results.nameWinners("Peer");
        for (int round = 0; round < selection.rounds(); round++) {
            if (selection.includes("softmax")) {
                rows.softmax(selection.peers());
            }
            if (selection.includes("a path")) {
                rows.path();
            }
            if (selection.includes("L1")) {
                new Rows(runner, results, TrainingSuite.sparse(runner), rows.model).lasso(selection.peers());
            }
            if (selection.includes("levels")) {
                Generator.table(rows.file, ROWS, 1000);
                Run few = rows.bgd("--label=y", "--intercept");
                Generator.table(rows.file, ROWS, 10_000);
                rows.compare("ten times the levels", rows.bgd("--label=y", "--intercept"), few);
            }
        }
    }

    private record Run(double millis, long mib) {}

    private record Rows(ProcessRunner runner, Results results, Path file, Path model) {
        void softmax(boolean peers) throws IOException, InterruptedException {
            String[] options = {"--loss=softmax", "--lambda=" + PENALTY};
            Generator.classes(file, ROWS / 10, FEATURES, 10);
            Run small = bgd(options);
            Generator.classes(file, ROWS / 10, FEATURES / 10, 3);
            Run few = bgd(options);
            Generator.classes(file, ROWS / 10, FEATURES / 10, 30);
            compare("ten times the classes", bgd(options), few);
            Generator.classes(file, ROWS, FEATURES, 10);
            Run whole = bgd(options);
            compare("ten times the rows", whole, small);
            results.add("softmax", Results.ATOLL, "default", whole.millis);
            Path script = runner.root().resolve("bench/src/main/python/fit.py");
            if (peers) {
                peer(
                        "softmax",
                        "scikit-learn, tol ",
                        PENALTY,
                        0,
                        List.of("10", "3", "1", "0.1", "0.01", "1e-4"),
                        tolerance -> List.of("/usr/bin/python3", script, file, PENALTY, tolerance, model));
            }
        }

        void path() throws IOException, InterruptedException {
            Path heldOut = file.resolveSibling("held-out");
            Generator.classes(heldOut, ROWS / 10, FEATURES, 2);
            Generator.classes(file, ROWS, FEATURES, 2);
            String lambdas = IntStream.range(0, 10)
                    .mapToObj(step -> Double.toString(Math.scalb(PENALTY, step)))
                    .collect(Collectors.joining(","));
            compare("a path of 10", bgd("--lambda=" + lambdas, "--validate=" + heldOut), bgd("--lambda=" + PENALTY));
        }

        /** The penalty is LIBLINEAR's C = 1. */
        void lasso(boolean peers) throws IOException, InterruptedException {
            double l1 = 1.0 / TrainingSuite.SPARSE_ROWS;
            results.add("L1", Results.ATOLL, "default", bgd("--lambda=0", "--l1=" + l1).millis);
            if (peers) {
                peer(
                        "L1",
                        "LIBLINEAR -s 6 -e ",
                        0,
                        l1,
                        List.of("1e-3", "3e-4", "1e-4", "3e-5", "1e-5", "1e-6"),
                        eps -> List.of("liblinear-train", "-q", "-s", 6, "-c", 1, "-e", eps, file, model));
            }
        }

        Run bgd(String... options) throws IOException, InterruptedException {
            List<Object> words = new ArrayList<>(List.of("bgd", "--input=" + file, "--model=" + model, "--json"));
            words.addAll(List.of(options));
            try (PeakMemory memory = PeakMemory.start()) {
                ProcessRunner.Finished finished = runner.atoll(words.toArray());
                if (!finished.json().path("converged").asBoolean()) {
                    throw new IllegalStateException("No convergence: " + finished.output());
                }
                return new Run(finished.millis(), memory.mib());
            }
        }

        void compare(String work, Run larger, Run smaller) {
            results.add(work, Results.ATOLL, "default", larger.millis);
            results.add(work, "Atoll on the smaller", "default", smaller.millis);
            results.note(work + ": " + larger.mib + " MiB against " + smaller.mib + ".");
        }

        /** Times the loosest tolerance that comes within 1e-6 of the model that Atoll has just written. */
        void peer(
                String work,
                String name,
                double lambda,
                double l1,
                List<String> tolerances,
                Function<String, List<Object>> command)
                throws IOException, InterruptedException {
            double ours = objective(lambda, l1);
            for (String tolerance : tolerances) {
                double millis =
                        runner.run(command.apply(tolerance), Map.of(), LIMIT).millis();
                double excess = objective(lambda, l1) / ours - 1;
                if (excess < -1e-6) {
                    throw new IllegalStateException("Atoll is " + -excess + " above " + name + tolerance);
                } else if (excess <= 1e-6) {
                    results.add(work, "Peer", name + tolerance, millis);
                    return;
                }
            }
            results.note(name + "does not reach the optimum.");
        }

        private double objective(double lambda, double l1) throws IOException {
            FittedModel fitted = ModelReader.read(model.toString());
            Evaluation evaluation = new Evaluation(fitted, Evaluation.Labels.REQUIRED);
            evaluation.addAll(
                    new LibsvmExamples(RowReader.open(file.toString(), IndexRange.ANY), fitted.features()),
                    (row, scores) -> {});
            return evaluation.totals().loss() / (double) evaluation.totals().rows()
                    + Arrays.stream(fitted.weights())
                            .map(w -> lambda / 2 * w * w + l1 * Math.abs(w))
                            .sum();
        }
    }
}
