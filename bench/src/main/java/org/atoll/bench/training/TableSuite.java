package org.atoll.bench.training;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableExamples;
import org.atoll.trainer.table.TableOptions;
import org.jspecify.annotations.Nullable;

/** From one CSV file to a logistic model, beside Polars and glum. */
public final class TableSuite implements Suite {
    private static final String WORK = "1,000,000 rows of 23 columns";
    private static final int ROWS = 1_000_000;

    /** Atoll's default. */
    private static final double LAMBDA = 1e-4;

    private static final double TOLERANCE = 1e-6;
    private static final List<String> GLUM_TOLERANCES = List.of("1e-2", "1e-3", "1e-4", "1e-5", "1e-6", "1e-8");

    private boolean isPrepared;
    private @Nullable String glumTolerance;

    @Override
    public String name() {
        return "table";
    }

    @Override
    public String title() {
        return "From a CSV file to a model";
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        if (!selection.includes(WORK)) {
            return;
        }
        Programs programs = new Programs(
                runner, runner.scratch().resolve("table.csv"), runner.scratch().resolve("table.model"));
        if (!isPrepared) {
            isPrepared = true;
            Generator.wideTable(programs.file, ROWS);
            results.note("The file has " + Files.size(programs.file) / 1_000_000 + " MB.");
            if (selection.peers() && System.getenv("GLUM") == null) {
                results.note("glum is left out, since GLUM names no environment.");
            } else if (selection.peers()) {
                glumTolerance = programs.loosestTolerance(results);
            }
        }
        results.add(WORK, Results.ATOLL, "default", programs.atoll());
        if (glumTolerance != null) {
            results.add(WORK, "Polars and glum", "gradient_tol " + glumTolerance, programs.glum(glumTolerance));
        }
    }

    /** Each writes the model, and returns its time in milliseconds. */
    private record Programs(ProcessRunner runner, Path file, Path model) {
        double atoll() throws IOException, InterruptedException {
            ProcessRunner.Finished finished =
                    runner.atoll("bgd", "--input=" + file, "--label=y", "--model=" + model, "--json");
            if (!finished.json().path("converged").asBoolean()) {
                throw new IllegalStateException("No convergence: " + finished.output());
            }
            return finished.millis();
        }

        double glum(String tolerance) throws IOException, InterruptedException {
            Path script = runner.root().resolve("bench/src/main/python/glum_fit.py");
            return runner.run(List.of(System.getenv("GLUM") + "/bin/python", script, file, LAMBDA, tolerance, model))
                    .millis();
        }

        /** Returns the first at which glum reaches Atoll's objective. These runs also warm the caches. */
        String loosestTolerance(Results results) throws IOException, InterruptedException {
            atoll();
            double ours = objective();
            for (String tolerance : GLUM_TOLERANCES) {
                glum(tolerance);
                double theirs = objective();
                if (theirs / ours - 1 < -TOLERANCE) {
                    throw new IllegalStateException("Atoll's objective is " + ours + ", and glum's " + theirs);
                } else if (theirs / ours - 1 <= TOLERANCE) {
                    results.note("Atoll's objective is " + ours + ", and glum's is " + theirs + ".");
                    return tolerance;
                }
            }
            throw new IllegalStateException("glum does not reach Atoll's objective of " + ours);
        }

        private double objective() throws IOException {
            FittedModel fitted = ModelReader.read(model.toString());
            NamedFeatures features = (NamedFeatures) fitted.features();
            Evaluation evaluation = new Evaluation(fitted, Evaluation.Labels.REQUIRED);
            TableOptions options = new TableOptions("y", "", "", Dialect.DEFAULT);
            evaluation.addAll(
                    new TableExamples(Files.newInputStream(file), file.toString(), features, options, List.of("y")),
                    (row, scores) -> {});
            // The weights for a blank and a new level are worked out from the others, and were not fitted.
            double squares = IntStream.range(0, features.count())
                    .filter(i -> List.of(Feature.Kind.VALUE, Feature.Kind.LEVEL)
                            .contains(features.list().get(i).kind()))
                    .mapToDouble(i -> fitted.weights()[i] * fitted.weights()[i])
                    .sum();
            return evaluation.totals().loss() / (double) evaluation.totals().rows() + LAMBDA / 2 * squares;
        }
    }
}
